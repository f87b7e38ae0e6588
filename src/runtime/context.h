#ifndef TW_RUNTIME_CONTEXT_H
#define TW_RUNTIME_CONTEXT_H

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>

#include <tilewright/tilewright.h>

#include "cache/key.h"
#include "cache/tuning.h"
#include "runtime/choice.h"
#include "runtime/guard.h"
#include "runtime/pool.h"
#include "runtime/program.h"

struct tw_context {
  atomic_uint references;  // the caller's, and one for each plan
  atomic_bool warned_of_zero_alpha;

  // These do not change.
  cl_context opencl;
  cl_device_id device;
  tw_profile profile;  // before any known-answer check
  tw_key driver_key;
  const char *extra_build_options;
  tw_log_function log;
  void *log_user;
  uint64_t disk_cache_bytes;
  char cache_dir[PATH_MAX];  // each path is "" if it is not in use
  char shipped_cache_dir[PATH_MAX];
  char tuning_file[PATH_MAX];

  // Held for moments only: never during a compile, a file access or a call of the log.
  pthread_mutex_t lock;
  pthread_cond_t program_settled;
  uint64_t tick;  // orders the uses of programs and choices
  tw_cache_stats stats;
  tw_program *programs[TW_MAX_PROGRAMS];
  tw_choice_slot choices[TW_CHOICE_SETS][TW_CHOICE_WAYS];
  tw_tuning tuning;
  tw_verdict verdicts[TW_FEATURE_COUNT];

  pthread_mutex_t trial_lock;  // held through known-answer runs; taken before `lock`
  tw_pool pool;
};

void tw_log(const tw_context *context, tw_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Reads the tuning file anew, and forgets the choices that were made without it.
void tw_context_load_tuning(tw_context *context);

// Checks a descriptor that the caller filled, which a newer header may have made longer.
tw_status tw_check_descriptor(const char *name, const void *descriptor, size_t known_size,
                              tw_error *error);

// The disk cache's two layers. What goes wrong in them is logged, and is a miss.
bool tw_context_load_entry(const tw_context *context, tw_key key, tw_text *payload);
void tw_context_store_entry(const tw_context *context, tw_key key, const void *payload,
                            size_t length);

// A private OpenCL context on the same device, where a kernel that faults harms no caller's work.
// It uses no disk cache and no tuning file.
typedef struct tw_sandbox {
  tw_context *context;
  cl_command_queue queue;
} tw_sandbox;

tw_status tw_sandbox_open(const tw_context *parent, const char *extra_build_options,
                          tw_sandbox *sandbox, tw_error *error);
void tw_sandbox_close(tw_sandbox *sandbox);

#endif
