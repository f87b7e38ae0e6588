#ifndef TW_CLI_CLOCK_H
#define TW_CLI_CLOCK_H

#include <time.h>

// In seconds.
static inline double now(void) {
  struct timespec moment;
  clock_gettime(CLOCK_MONOTONIC, &moment);
  return (double)moment.tv_sec + 1e-9 * (double)moment.tv_nsec;
}

#endif
