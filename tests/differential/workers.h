// Shares a run's kernels among processes, so that a crash or a hang costs only one kernel.
#ifndef TW_TESTS_WORKERS_H
#define TW_TESTS_WORKERS_H

#include "run.h"

enum { MOST_JOBS = 256 };

typedef struct run_extent {
  uint64_t first_kernel, kernels;
  uint64_t seconds;  // after which no kernel starts; 0 for no limit
  uint64_t jobs;
} run_extent;

// Prints the failures and the counts. True if the run passes.
bool run_workers(const run_settings *settings, const run_extent *extent);

#endif
