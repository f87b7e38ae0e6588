// A kernel chosen and built for one workload, and the table in which a warm call finds it.
#ifndef TW_RUNTIME_CHOICE_H
#define TW_RUNTIME_CHOICE_H

#include "runtime/program.h"

enum { TW_CHOICE_SETS = 1024, TW_CHOICE_WAYS = 8 };

// All that a choice depends on.
typedef struct tw_question {
  tw_workload workload;
  size_t workspace_limit;
  const char *config;  // the texts are "" where the caller gave none
  const char *epilogue_source;
} tw_question;

// It does not change, so whoever holds a reference reads it with no lock.
typedef struct tw_choice {
  atomic_uint references;
  tw_question question;
  tw_kernel kernel;
  tw_geometry geometry;
  tw_program *program;
  const char *why;  // static text
  char texts[];     // the question's
} tw_choice;

typedef struct tw_choice_slot {
  tw_choice *choice;
  uint32_t tag;
  uint32_t last_used;  // wraps round, which at worst evicts the wrong one
} tw_choice_slot;

// Builds this very kernel: it asks neither the selector nor the guard.
tw_status tw_choice_create(tw_context *context, const tw_question *question,
                           const tw_kernel *kernel, const char *why, tw_choice **choice,
                           tw_error *error);
void tw_choice_release(tw_choice *choice);

// Gives a reference to the remembered answer, or else to that of tw_choose.
tw_status tw_choice_get(tw_context *context, const tw_question *question, tw_choice **choice,
                        tw_error *error);

// Under the context's lock. Drops the choices that run `program`, or all of them if it is NULL.
void tw_choices_forget(tw_context *context, const tw_program *program);

// The tuning file's config if it fits, else the selector's best that the guard and the driver
// accept.
// TW_INVALID_ARGUMENT means that the pinned keys need more than the workspace limit.
tw_status tw_choose(tw_context *context, const tw_question *question, tw_choice **choice,
                    tw_error *error);

#endif
