// A test with many slow cases runs a sample of them, or all if $TILEWRIGHT_TEST_FULL is 1.
#ifndef TW_TESTS_SAMPLING_H
#define TW_TESTS_SAMPLING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static inline bool is_full_run(void) {
  const char *full = getenv("TILEWRIGHT_TEST_FULL");
  return full && strcmp(full, "1") == 0;
}

// Whether this run takes the nth case, where the sample is one case in `every`.
static inline bool is_sampled(size_t nth, size_t every) {
  return is_full_run() || nth % every == 0;
}

// The floor on this run's count, given the floor on a full run's.
static inline size_t sampled_floor(size_t full, size_t every) {
  return is_full_run() ? full : full / every;
}

#endif
