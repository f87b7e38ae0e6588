// Recorded timings, as their files give them.
#ifndef TW_FIT_TIMINGS_H
#define TW_FIT_TIMINGS_H

#include "fit/include/fit.h"
#include "problem/workload.h"
#include "select/costs.h"
#include "slots/config.h"

#define TW_TIMINGS_FORMAT "tilewright_timings"
#define TW_TIMINGS_VERSION "1"

typedef struct tw_recorded_kernel {
  tw_family family;  // with no seed, if the family or a part of the config is unknown today
  tw_config config;
} tw_recorded_kernel;

typedef struct tw_recorded_problem {
  char *label;
  size_t profile;
  tw_workload workload;
} tw_recorded_problem;

typedef struct tw_timing {
  uint32_t problem, kernel, split_k;
  float seconds;
} tw_timing;

struct tw_timings {
  tw_problem_reader *read_problem;
  tw_profile *profiles;  // no two alike
  tw_recorded_kernel *kernels;
  tw_recorded_problem *problems;
  tw_timing *rows;
  size_t profile_count, kernel_count, problem_count, row_count;
  size_t last_profile;
  // In the last file: one more than the index of the kernel that a number stands for, or 0.
  uint32_t numbered[TW_MAX_KERNEL_NUMBER + 1];
  uint32_t highest_number;
};

#endif
