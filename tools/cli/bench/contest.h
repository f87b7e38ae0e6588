// Times contestants in turns. docs/command.md explains the method.
#ifndef TW_CLI_CONTEST_H
#define TW_CLI_CONTEST_H

#include "opencl/operands.h"

enum { MAX_TURNS = 63 };

typedef struct contestant contestant;
struct contestant {
  // Starts one product on one copy of the operands, and need not wait for it.
  tw_status (*call)(const contestant *self, size_t copy, tw_error *error);
  const operands *operands;
  const char *config;  // ours: the pinned keys
  bool is_peer;

  // One that has failed takes no further part. TW_WRONG_RESULT comes with the figures below.
  tw_error failure;
  double seconds;  // of one call: the median over the turns
  double spread;   // the interquartile range over the median
  double relative_error;
  size_t turns;

  size_t calls_per_turn;
  size_t *next_copy;  // shared by those who share operands
  double samples[MAX_TURNS];
};

// Gives each contestant about `seconds`, or by default what suits the device.
void contest_run(const session *on, contestant *field, size_t count, double seconds);

// How many copies of the operands keep a memory-bound problem out of the device's cache.
size_t contest_copies(const tw_profile_info *device, const tw_reference *data);
size_t contest_copies_of(const tw_profile_info *device, const tw_problem *problem,
                         size_t footprint);

// The size that data must have for the device's cache to hold little of it.
size_t uncached_bytes(const tw_profile_info *device);

// Sorts the values.
double quantile(double *values, size_t count, double fraction);

#endif
