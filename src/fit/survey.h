#ifndef TW_FIT_SURVEY_H
#define TW_FIT_SURVEY_H

#include <string.h>

#include "cache/key.h"
#include "fit/timings.h"

typedef struct tw_surveyed_kernel {
  tw_recorded_kernel recorded;  // its split_k is 0 or 1
  uint32_t number;              // in the file
} tw_surveyed_kernel;

typedef struct tw_surveyed_program {
  tw_key source;
  double need;
  size_t first_place;     // before they were sorted
  size_t problem, trial;  // one that uses it
} tw_surveyed_program;

// Saves writing a source again, only to find that it is known.
typedef struct tw_known_source {
  tw_signature signature;
  size_t kernel, program;
} tw_known_source;

typedef struct tw_survey_entry {
  tw_surveyed_problem told;
  tw_workload workload;
  size_t first_place;
} tw_survey_entry;

struct tw_survey {
  tw_profile profile;
  double within;
  size_t candidates;
  tw_survey_entry *entries;
  tw_surveyed_kernel *kernels;
  tw_surveyed_program *programs;
  tw_known_source *sources;
  size_t entry_count, kernel_count, program_count, source_count;
};

static inline bool tw_same_kernel(const tw_recorded_kernel *left, const tw_recorded_kernel *right) {
  return left->family.seed == right->family.seed &&
         memcmp(&left->config, &right->config, sizeof left->config) == 0;
}

#endif
