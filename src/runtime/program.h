// The programs that a context keeps in memory. Each is built once, however many threads ask.
#ifndef TW_RUNTIME_PROGRAM_H
#define TW_RUNTIME_PROGRAM_H

#include <pthread.h>
#include <stdatomic.h>

#include "runtime/build.h"

enum { TW_MAX_PROGRAMS = 256, TW_PROGRAM_ALIASES = 4 };

typedef struct tw_program {
  atomic_uint references;
  tw_key source_key;

  // Under the context's lock.
  tw_key aliases[TW_PROGRAM_ALIASES];  // kernels known to have this source, so that none is written
  size_t alias_count;
  uint64_t last_used;
  bool settled;

  // These do not change once it is settled.
  tw_error failure;  // a refusal is kept, so that the driver is not asked again
  tw_executable executable;

  pthread_mutex_t launch_lock;  // from the first clSetKernelArg through the last enqueue
} tw_program;

// Gives a reference to a program that is ready to launch.
tw_status tw_program_get(tw_context *context, const tw_signature *signature,
                         const tw_kernel *kernel, const char *epilogue_source, tw_program **program,
                         tw_error *error);
void tw_program_release(tw_program *program);

#endif
