// A context is its parts. Each has a lock of its own, and none knows of the context.
#ifndef TW_RUNTIME_CONTEXT_H
#define TW_RUNTIME_CONTEXT_H

#include "cache/tuning.h"
#include "platform/files.h"
#include "runtime/backlog.h"
#include "runtime/choice.h"
#include "runtime/general.h"
#include "runtime/guard.h"
#include "runtime/pool.h"

struct tw_context {
  atomic_uint references;  // the caller's, and one for each plan
  atomic_bool warned_of_zero_alpha;
  tw_driver driver;
  tw_guard guard;
  tw_program_table programs;
  tw_choice_table choices;
  tw_general_table generals;
  tw_backlog backlog;
  tw_pool pool;

  char tuning_file[TW_PATH_BYTES];  // "" if there is none
  bool tuning_file_is_named;
  tw_mutex tuning_lock;  // held for moments only
  tw_tuning tuning;
};

// Reads the tuning file anew, and forgets the choices that were made without it.
void tw_context_load_tuning(tw_context *context);

// tw_tuning_find, in what the context has read.
size_t tw_context_find_tuned(tw_context *context, const tw_workload *workload, const tw_pins *pins,
                             tw_pins *tuned);

#endif
