#include "options/spec.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include <tilewright/config.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "options/typing.h"
#include "platform/strings.h"

static const char *const LAYOUTS[] = {"nn", "nt", "tn", "tt", NULL};
static const char *const PRECISIONS[] = {"full", "tf32", "tf32x3", "f16", "bf16", "i8", NULL};
static const char *const SWITCHES[] = {"off", "on", NULL};
static const char *const BIAS_AXES[] = {"none", "row", "col", NULL};
static const char *const ACTIVATIONS[] = {"none", "relu", "gelu", "gelu-tanh", "silu", NULL};

enum { MAX_CHOICES = 64, NUMBERS_CAPACITY = 128 };

static tw_status parse_choice(const char *key, const char *value, const char *const *names,
                              size_t *choice, tw_error *error) {
  char list[512] = "";
  for (size_t nth = 0; names[nth]; nth++) {
    *choice = nth;
    if (strcasecmp(value, names[nth]) == 0) return TW_OK;
    const size_t used = strlen(list);
    snprintf(list + used, sizeof list - used, "%s%s", nth ? ", " : "", names[nth]);
  }
  return REFUSE("unknown %s \"%.80s\"; use one of %s", key, value, list);
}

static tw_status parse_dtype(const char *key, const char *value, tw_dtype *dtype, tw_error *error) {
  const char *names[MAX_CHOICES + 1] = {0};
  for (int nth = 0; nth < MAX_CHOICES; nth++) names[nth] = tw_dtype_name((tw_dtype)(TW_F32 + nth));
  size_t choice = 0;
  TRY(parse_choice(key, value, names, &choice, error));
  *dtype = (tw_dtype)(TW_F32 + choice);
  return TW_OK;
}

static bool take_number(char **rest, size_t limit, size_t *number) {
  if (!isdigit((unsigned char)**rest)) return false;
  const unsigned long long value = strtoull(*rest, rest, 10);
  *number = (size_t)value;
  return value >= 1 && value <= limit;
}

// Reads `count` numbers from 1 to `limit`, with an x between each two. Unless `firsts` is NULL,
// each may end a range such as 1..8, whose start goes there.
static bool parse_ranges(const char *text, size_t limit, size_t *const *numbers, size_t *firsts,
                         size_t count) {
  char tidy[NUMBERS_CAPACITY];
  if (snprintf(tidy, sizeof tidy, "%s", text) >= NUMBERS_CAPACITY) return false;
  tidy_line(tidy);
  char *rest = tidy;
  for (size_t nth = 0; nth < count; nth++) {
    if (!take_number(&rest, limit, numbers[nth])) return false;
    const bool is_range = firsts && strncmp(rest, "..", 2) == 0;
    if (firsts) firsts[nth] = is_range ? *numbers[nth] : 0;
    rest += is_range ? 2 : 0;
    if (is_range && !take_number(&rest, limit, numbers[nth])) return false;
    if (*rest++ != (nth + 1 < count ? 'x' : '\0')) return false;
  }
  return true;
}

static bool parse_numbers(const char *text, size_t limit, size_t *const *numbers, size_t count) {
  return parse_ranges(text, limit, numbers, NULL, count);
}

tw_status parse_count(const char *name, const char *text, size_t limit, size_t *count,
                      tw_error *error) {
  if (parse_numbers(text, limit, &count, 1)) return TW_OK;
  return REFUSE("%s \"%.80s\" is not a whole number from 1 to %zu", name, text, limit);
}

static tw_status parse_shape(problem_spec *spec, const char *text, tw_error *error) {
  size_t *const extents[] = {&spec->m, &spec->n, &spec->k};
  if (parse_ranges(text, TW_MAX_EXTENT, extents, spec->least, COUNT(extents))) {
    if (spec->takes_ranges || !strstr(text, "..")) return TW_OK;
    return REFUSE("shape \"%.80s\" has a range, which only `cache warm` takes", text);
  }
  return REFUSE("shape \"%.80s\" is not MxNxK with each from 1 to %u, such as 512x256x64", text,
                TW_MAX_EXTENT);
}

// For A and for B: the word for a scale that spans k, and its block.
typedef struct slice_word {
  const char *word;
  scale_spec block;
} slice_word;
static const slice_word EACH_ROW = {"row", {true, 1, 0}}, EACH_COL = {"col", {true, 0, 1}};

static tw_status parse_scales(const char *key, const char *text, const slice_word *slice,
                              scale_spec *scales, tw_error *error) {
  const bool is_slice = strcasecmp(text, slice->word) == 0;
  *scales = is_slice ? slice->block : (scale_spec){.is_given = true};
  if (is_slice || strcasecmp(text, "tensor") == 0) return TW_OK;
  size_t *const extents[] = {&scales->rows, &scales->cols};
  if (parse_numbers(text, TW_MAX_EXTENT, extents, COUNT(extents))) return TW_OK;
  return REFUSE("%s \"%.80s\" is not tensor, %s, or a block's rows x columns, such as 128x128", key,
                text, slice->word);
}

static tw_status add_config(problem_spec *spec, const char *text, tw_error *error) {
  if (spec->config_count == MAX_CONFIGS) {
    return REFUSE("a problem takes at most %d configs", MAX_CONFIGS);
  }
  if (!*text || strcasecmp(text, "default") == 0) text = NULL;
  TRY(tw_config_check(text, error));
  spec->configs[spec->config_count++] = text;
  return TW_OK;
}

tw_status spec_set(problem_spec *spec, const char *key, const char *value, tw_error *error) {
  if (strcmp(key, "shape") == 0) return parse_shape(spec, value, error);
  if (strcmp(key, "config") == 0) return add_config(spec, value, error);
  if (strcmp(key, "dtype") == 0) return parse_dtype(key, value, &spec->dtype, error);
  if (strcmp(key, "out-dtype") == 0) return parse_dtype(key, value, &spec->out_dtype, error);
  if (strcmp(key, "rhs-format") == 0) return parse_dtype(key, value, &spec->rhs_format, error);
  if (strcmp(key, "zero-points") == 0) return parse_dtype(key, value, &spec->zero_points, error);
  if (strcmp(key, "batch") == 0) return parse_count(key, value, TW_MAX_EXTENT, &spec->batch, error);
  if (strcmp(key, "groups") == 0)
    return parse_count(key, value, TW_MAX_GROUPS, &spec->groups, error);
  if (strcmp(key, "experts") == 0) {
    spec->experts = (tw_indexing){sizeof spec->experts, .b.indices.dtype = TW_I32};
    return parse_count(key, value, TW_MAX_EXTENT, &spec->experts.b.count, error);
  }
  if (strcmp(key, "lhs-scales") == 0) {
    return parse_scales(key, value, &EACH_ROW, &spec->lhs_scales, error);
  }
  // Both of these give B's scales, so the later holds, as if it were the same word.
  if (strcmp(key, "rhs-scales") == 0) {
    spec->scale_block = 0;
    return parse_scales(key, value, &EACH_COL, &spec->rhs_scales, error);
  }
  if (strcmp(key, "scale-block") == 0) {
    spec->rhs_scales = (scale_spec){0};
    return parse_count(key, value, TW_MAX_EXTENT, &spec->scale_block, error);
  }
  size_t choice = 0;
  if (strcmp(key, "layout") == 0) {
    TRY(parse_choice(key, value, LAYOUTS, &choice, error));
    spec->layout = LAYOUTS[choice];
  } else if (strcmp(key, "precision") == 0) {
    TRY(parse_choice(key, value, PRECISIONS, &choice, error));
    spec->precision = (tw_precision)choice;
    spec->has_precision = true;
  } else if (strcmp(key, "bias") == 0) {
    TRY(parse_choice(key, value, BIAS_AXES, &choice, error));
    spec->bias_axis = (tw_bias_axis)choice;
  } else if (strcmp(key, "activation") == 0) {
    TRY(parse_choice(key, value, ACTIVATIONS, &choice, error));
    spec->activation = (tw_activation)choice;
  } else if (strcmp(key, "gate") == 0) {
    TRY(parse_choice(key, value, SWITCHES, &choice, error));
    spec->is_gated = choice;
  } else {
    return REFUSE(
        "unknown word \"%.80s=\"; use dtype, out-dtype, rhs-format, scale-block, "
        "lhs-scales, rhs-scales, zero-points, groups, experts, precision, bias, activation, gate "
        "or config",
        key);
  }
  return TW_OK;
}

tw_status spec_check(const problem_spec *spec, tw_error *error) {
  const tw_dtype out = spec->out_dtype ? spec->out_dtype : spec_dtype(spec);
  if (spec->is_gated && out != TW_F32 && out != TW_F16 && out != TW_BF16)
    return REFUSE("a gate needs a result of f32, f16 or bf16; give an out-dtype");
  if (!spec->groups || (spec->batch <= 1 && !spec->experts.b.count)) return TW_OK;
  return REFUSE("groups share the rows of one product, so they take no batch and no experts");
}

size_t spec_variant_count(const problem_spec *spec) { return MAX(spec->config_count, 1); }

tw_dtype spec_dtype(const problem_spec *spec) { return spec->dtype ? spec->dtype : TW_F32; }

const char *spec_layout(const problem_spec *spec) {
  if (spec->layout) return spec->layout;
  return spec->rhs_format ? "nt" : "nn";
}

double spec_gflop(const problem_spec *spec) {
  return (is_complex(spec->dtype) ? 8e-9 : 2e-9) * (double)spec->m * (double)spec->n *
         (double)spec->k * (double)MAX(spec->batch, 1);
}

static tw_matrix gapless_matrix(tw_dtype dtype, char letter, size_t rows, size_t cols) {
  const bool transposed = letter == 't';
  size_t inner = transposed ? rows : cols;
  if (tw_dtype_block_length(dtype) > 1) inner = tw_dtype_size(dtype, inner);
  return (tw_matrix){.dtype = dtype,
                     .layout = transposed ? TW_COL_MAJOR : TW_ROW_MAJOR,
                     .batch_strides = {inner * (transposed ? cols : rows)}};
}

// Weights of a byte or less stand for nothing without scales, unless their blocks hold them.
static bool rhs_needs_scales(const problem_spec *spec) {
  return spec->rhs_format != spec_dtype(spec) && tw_dtype_size(spec->rhs_format, 1) == 1;
}

static tw_scaling scaling_of(scale_spec scales) {
  return (tw_scaling){.scales.dtype = scales.is_given ? TW_F32 : TW_DTYPE_DEFAULT,
                      .block_rows = (uint32_t)scales.rows,
                      .block_cols = (uint32_t)scales.cols};
}

static scale_spec rhs_scales_of(const problem_spec *spec) {
  if (spec->rhs_scales.is_given) return spec->rhs_scales;
  if (rhs_needs_scales(spec) || spec->scale_block) return (scale_spec){true, spec->scale_block, 1};
  return (scale_spec){0};
}

// Experts all take the same A, as they do for one token.
static void give_each_its_own_rhs(const problem_spec *spec, tw_problem *problem) {
  static const tw_groups GROUPS = {sizeof GROUPS, {.dtype = TW_I32}};
  problem->a.batch_strides[0] = 0;
  if (!spec->groups) {
    problem->indexing = &spec->experts;
    return;
  }
  problem->groups = &GROUPS;
  problem->batch[0] = spec->groups;
  problem->c.batch_strides[0] = 0;
}

static void add_gate(tw_problem *problem) {
  static const tw_epilogue_arguments UP = {sizeof UP, 1, {{TW_ARGUMENT_PER_ELEMENT}}};
  problem->epilogue_arguments = &UP;
  problem->epilogue_source =
      "float epilogue(float value, uint row, uint col, float up) { return value * up; }";
}

tw_problem spec_problem(const problem_spec *spec, size_t nth_variant) {
  const char *layout = spec_layout(spec);
  const tw_dtype dtype = spec_dtype(spec);
  tw_problem problem = {
      .struct_size = sizeof(tw_problem),
      .m = spec->m,
      .n = spec->n,
      .k = spec->k,
      .alpha = 1,
      .dtype = dtype,
      .precision = spec->precision,
      .a = gapless_matrix(dtype, layout[0], spec->m, spec->k),
      .b = gapless_matrix(spec->rhs_format ? spec->rhs_format : dtype, layout[1], spec->k, spec->n),
      .c = gapless_matrix(spec->out_dtype, 'n', spec->m, spec->n),
      .batch_rank = 1,
      .batch = {MAX(spec->batch, 1)},
      .a_scaling = scaling_of(spec->lhs_scales),
      .b_scaling = scaling_of(rhs_scales_of(spec)),
      .bias_axis = spec->bias_axis,
      .activation = spec->activation,
      .config = spec->config_count ? spec->configs[nth_variant] : NULL,
  };
  problem.b_scaling.zero_points.dtype = spec->zero_points;
  if (spec->groups || spec->experts.b.count) give_each_its_own_rhs(spec, &problem);
  if (spec->is_gated) add_gate(&problem);
  return problem;
}

problem_spec spec_plain(const problem_spec *spec) {
  return (problem_spec){.m = spec->m,
                        .n = spec->n,
                        .k = spec->k,
                        .batch = spec->batch,
                        .layout = spec_layout(spec),
                        .dtype = spec_dtype(spec),
                        .out_dtype = spec->out_dtype,
                        .precision = spec->precision};
}

static void append_word(char text[SPEC_TEXT_CAPACITY], const char *prefix, const char *value) {
  const size_t used = strlen(text);
  snprintf(text + used, SPEC_TEXT_CAPACITY - used, " %s%s", prefix, value);
}

static void append_number(char text[SPEC_TEXT_CAPACITY], const char *prefix, size_t value) {
  char digits[24];
  snprintf(digits, sizeof digits, "%zu", value);
  append_word(text, prefix, digits);
}

static void append_scales(char text[SPEC_TEXT_CAPACITY], const char *prefix, scale_spec scales,
                          const slice_word *slice) {
  if (!scales.is_given) return;
  char block[48];
  snprintf(block, sizeof block, "%zux%zu", scales.rows, scales.cols);
  const char *word = scales.rows || scales.cols ? slice->word : "tensor";
  append_word(text, prefix, scales.rows && scales.cols ? block : word);
}

void spec_format(const problem_spec *spec, char text[SPEC_TEXT_CAPACITY]) {
  char starts[3][24] = {""};
  for (size_t axis = 0; axis < COUNT(starts); axis++) {
    if (spec->least[axis]) snprintf(starts[axis], sizeof starts[axis], "%zu..", spec->least[axis]);
  }
  snprintf(text, SPEC_TEXT_CAPACITY, "%s%zux%s%zux%s%zu %s", starts[0], spec->m, starts[1], spec->n,
           starts[2], spec->k, spec_layout(spec));
  if (spec->batch > 1) append_number(text, "", spec->batch);
  if (spec_dtype(spec) != TW_F32) append_word(text, "dtype=", tw_dtype_name(spec->dtype));
  if (spec->groups) append_number(text, "groups=", spec->groups);
  if (spec->experts.b.count) append_number(text, "experts=", spec->experts.b.count);
  if (spec->out_dtype) append_word(text, "out-dtype=", tw_dtype_name(spec->out_dtype));
  if (spec->rhs_format) append_word(text, "rhs-format=", tw_dtype_name(spec->rhs_format));
  if (spec->scale_block) append_number(text, "scale-block=", spec->scale_block);
  append_scales(text, "lhs-scales=", spec->lhs_scales, &EACH_ROW);
  append_scales(text, "rhs-scales=", spec->rhs_scales, &EACH_COL);
  if (spec->zero_points) append_word(text, "zero-points=", tw_dtype_name(spec->zero_points));
  if (spec->precision) append_word(text, "precision=", PRECISIONS[spec->precision]);
  if (spec->bias_axis) append_word(text, "bias=", BIAS_AXES[spec->bias_axis]);
  if (spec->activation) append_word(text, "activation=", ACTIVATIONS[spec->activation]);
  if (spec->is_gated) append_word(text, "gate=", SWITCHES[1]);
}
