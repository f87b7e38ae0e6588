// Where the tuner's kernels compete: one problem's data in a sandbox.
#ifndef TW_RUNTIME_ARENA_H
#define TW_RUNTIME_ARENA_H

#include "runtime/device_data.h"
#include "runtime/sandbox.h"

enum { TW_MAX_COPIES = 16 };

typedef struct tw_arena {
  const tw_driver *parent;
  tw_workload workload;
  tw_host_data host;
  tw_sandbox sandbox;   // closed after a fault, and opened again when it is needed
  tw_context *context;  // in the sandbox
  tw_device_data copies[TW_MAX_COPIES];
  size_t copy_count;
  bool hung;  // a kernel never ended, so the device is of no more use
} tw_arena;

typedef struct tw_contender {
  tw_kernel kernel;
  double seconds;  // for one call
} tw_contender;

// Takes a resolved problem with no epilogue source.
tw_status tw_arena_create(const tw_driver *parent, const tw_problem *problem, tw_arena *arena,
                          tw_error *error);
void tw_arena_release(tw_arena *arena);

// Builds the kernel, checks its result, and only then times it, roughly. It is given up as hung
// once it has run for far longer than `rival_seconds`, unless that is 0.
tw_status tw_arena_enter(tw_arena *arena, tw_contender *contender, double rival_seconds,
                         tw_error *error);

// Times two that have entered, in turns. `ratio` is the median of challenger over holder.
tw_status tw_arena_duel(tw_arena *arena, const tw_contender *holder, const tw_contender *challenger,
                        double *ratio, tw_error *error);

#endif
