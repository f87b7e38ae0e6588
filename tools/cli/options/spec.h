// A problem as the command line or a suite file spells it.
#ifndef TW_CLI_SPEC_H
#define TW_CLI_SPEC_H

#include <stdbool.h>

#include <tilewright/problem.h>
#include <tilewright/status.h>

enum { MAX_CONFIGS = 256, SPEC_TEXT_CAPACITY = 256 };

// The elements of an operand that share a scale. An extent of 0 spans the operand.
typedef struct scale_spec {
  bool is_given;
  size_t rows, cols;
} scale_spec;

// All zeros is an f32 problem with no shape yet. The strings belong to whoever set them.
typedef struct problem_spec {
  size_t m, n, k;
  size_t least[3];  // of each, where it is a range up to that; else 0
  bool takes_ranges;
  size_t batch;         // 0: no batch dimension
  size_t groups;        // that share the m rows
  tw_indexing experts;  // among which each product of the batch takes its B
  const char *layout;   // NULL: the default
  tw_dtype dtype;
  tw_dtype out_dtype;
  tw_dtype rhs_format;
  size_t scale_block;
  scale_spec lhs_scales, rhs_scales;
  tw_dtype zero_points;     // their type, if B has one beside each scale
  const char *scales_file;  // for `run`
  tw_precision precision;
  bool has_precision;  // tells "full" from none
  tw_bias_axis bias_axis;
  tw_activation activation;
  bool is_gated;  // an epilogue of the command's own multiplies each result by an argument
  const char *configs[MAX_CONFIGS];
  size_t config_count;
} problem_spec;

// `key` is the name of a PROBLEM option, without its dashes. Each "config" adds to the list.
tw_status spec_set(problem_spec *spec, const char *key, const char *value, tw_error *error);

// A spec with no config has one variant all the same, which pins nothing.
size_t spec_variant_count(const problem_spec *spec);

// That its words go together.
tw_status spec_check(const problem_spec *spec, tw_error *error);

// A gapless problem with no buffers, pinned to the nth config. It may point into the spec.
tw_problem spec_problem(const problem_spec *spec, size_t nth_variant);

// The spec that gives the same product from plain operands, with no epilogue. Groups become one.
problem_spec spec_plain(const problem_spec *spec);

// The spec as a line of a suite, without its configs.
void spec_format(const problem_spec *spec, char text[SPEC_TEXT_CAPACITY]);

const char *spec_layout(const problem_spec *spec);
tw_dtype spec_dtype(const problem_spec *spec);
double spec_gflop(const problem_spec *spec);

// A whole number from 1 to `limit`. `name` is for the message.
tw_status parse_count(const char *name, const char *text, size_t limit, size_t *count,
                      tw_error *error);

#endif
