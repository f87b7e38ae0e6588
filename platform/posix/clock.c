#include "platform/clock.h"

#include <time.h>

static double read_clock(clockid_t which) {
  struct timespec now;
  (void)clock_gettime(which, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double tw_now(void) { return read_clock(CLOCK_MONOTONIC); }

double tw_processor_time(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

void tw_sleep(double seconds) {
  const time_t whole = (time_t)seconds;
  (void)nanosleep(&(struct timespec){whole, (long)(1e9 * (seconds - (double)whole))}, NULL);
}
