// Builds one kernel, and runs its cases.
#ifndef TW_TESTS_DIFFERENTIAL_RUN_H
#define TW_TESTS_DIFFERENTIAL_RUN_H

#include "device.h"
#include "subject.h"
#include "tally.h"

typedef struct run_settings {
  const char *program;  // as a replay names it
  uint64_t seed;
  uint64_t first_case, cases;
  bool verbose;
} run_settings;

// What one process needs to run kernels.
typedef struct runner {
  run_settings settings;
  test_device device;
  tw_profile *profile;
  const char *cache_dir, *tuning_file;  // its own to write
  tally *counts;
} runner;

// Draws the nth kernel of the seed, and its config.
subject prepare_kernel(const runner *self, uint64_t nth);

// Prints each failure, with the command that replays it. False if OpenCL itself has failed, which
// can leave the driver broken for the rest of the process.
bool run_kernel(const runner *self, const subject *kernel, uint64_t nth);

#endif
