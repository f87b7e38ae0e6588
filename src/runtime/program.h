// The programs that a context keeps in memory. Each is built once, however many threads ask.
#ifndef TW_RUNTIME_PROGRAM_H
#define TW_RUNTIME_PROGRAM_H

#include <stdatomic.h>
#include <string.h>

#include "platform/threads.h"
#include "runtime/build.h"

enum { TW_MAX_PROGRAMS = 256, TW_PROGRAM_ALIASES = 4 };

typedef struct tw_program {
  atomic_uint references;
  tw_key source_key;
  _Atomic uint64_t last_used;
  atomic_bool evicted;  // it lives on only for those who hold it

  // Under the table's lock.
  tw_key aliases[TW_PROGRAM_ALIASES];  // kernels known to have this source, so that none is written
  size_t alias_count;
  bool settled;

  // These do not change once it is settled.
  tw_error failure;  // a refusal or a wrong answer is kept, so that it is not compiled again
  tw_executable executable;

  tw_mutex launch_lock;  // from the first clSetKernelArg through the last enqueue
} tw_program;

typedef struct tw_program_table {
  const tw_driver *driver;
  _Atomic uint64_t tick;    // orders the uses of programs
  atomic_bool has_evicted;  // since whoever holds on to programs last cleared this

  tw_mutex lock;  // held for moments only: never during a compile or a file access
  tw_condition program_settled;
  tw_cache_stats stats;
  tw_program *programs[TW_MAX_PROGRAMS];
} tw_program_table;

// A caller's OpenCL C or config, and the key that stands for it in memory, however long it is.
typedef struct tw_keyed_text {
  const char *text;  // NULL if the caller gave none
  tw_key key;
} tw_keyed_text;

static inline tw_keyed_text tw_keyed_text_of(const char *text) {
  return (tw_keyed_text){text, text && *text ? tw_key_of(text, strlen(text)) : (tw_key){0}};
}

// The table starts as zeros.
void tw_program_table_init(tw_program_table *table, const tw_driver *driver);
void tw_program_table_release(tw_program_table *table);
tw_cache_stats tw_program_table_stats(tw_program_table *table);

// Gives a reference to a program that is ready to launch.
tw_status tw_program_get(tw_program_table *table, const tw_kernel *kernel,
                         const tw_keyed_text *epilogue, tw_program **program, tw_error *error);
void tw_program_release(tw_program *program);

// Puts off the program's eviction.
static inline void tw_program_touch(tw_program_table *table, tw_program *program) {
  const uint64_t tick = atomic_fetch_add_explicit(&table->tick, 1, memory_order_relaxed);
  atomic_store_explicit(&program->last_used, tick, memory_order_relaxed);
}

#endif
