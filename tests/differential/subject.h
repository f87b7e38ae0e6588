// What stays the same for all the cases of one kernel.
#ifndef TW_TESTS_SUBJECT_H
#define TW_TESTS_SUBJECT_H

#include "base/text.h"
#include "epilogues.h"
#include "host_case.h"

enum { MATRICES = TW_ROLE_D + 1, CONFIG_CAPACITY = 2048 };

typedef struct subject {
  uint64_t seed;  // of all that is drawn for this kernel
  bool on_gpu;
  bool flushes_subnormals;
  tw_problem problem;           // types, layouts, scalings and the epilogue, but no shape
  size_t alignments[MATRICES];  // in bytes, by role
  const user_epilogue *epilogue;
  size_t scratch_bytes;  // of the context; 0 for the default

  // draw_config fills in the rest.
  char pins[CONFIG_CAPACITY];
  char tuned[CONFIG_CAPACITY];  // the config of a tuning entry, or empty
  tw_dtype pinned_stage;
  bool portable_only;
} subject;

// The nth kernel of a run. The kinds of product take turns, so that a short run has each.
subject draw_subject(uint64_t seed, size_t nth);

tw_matrix *matrix_of(tw_problem *problem, tw_role role);
bool is_scaled(const tw_scaling *scaling);
bool multiplies_bytes(const tw_problem *problem);  // i8 or u8 on both sides, with no scales
bool multiplies_f64(const tw_problem *problem);
bool may_round(const tw_problem *problem, tw_role role);  // to 16 bits or 8, by the precision
tw_precision precision_in_effect(const tw_problem *problem);
const char *precision_suffix(const tw_problem *problem);  // such as ", tf32", or empty

void describe_subject(const subject *kernel, tw_text *text);

// The streams of a subject's seed.
enum { STREAM_OF_CONFIG = 100, STREAM_OF_FIRST_CASE = 1000 };

#endif
