// From a call's criteria to a kernel that is ready to launch.
#ifndef TW_RUNTIME_DISPATCH_H
#define TW_RUNTIME_DISPATCH_H

#include "runtime/call_check.h"
#include "runtime/context.h"

static inline size_t tw_workspace_limit(const tw_context *context, const tw_call *call) {
  return call->problem.workspace ? call->workspace_bytes : context->pool.limit;
}

tw_criteria tw_criteria_of(const tw_context *context, const tw_call *call);

// Gives a reference to the choice that the context remembers. Failing that it makes one: the tuning
// file's config if it fits, else the selector's best that the guard and the driver accept.
// TW_INVALID_ARGUMENT means that the pinned keys need more than the workspace limit.
tw_status tw_dispatch(tw_context *context, const tw_criteria *criteria, tw_choice **choice,
                      tw_error *error);

// Only the first of those steps: a reference, or NULL.
tw_choice *tw_recall_choice(tw_context *context, const tw_criteria *criteria);

// The selector's best without the vendor features. It asks neither the guard's trials nor the
// tuning file, and the context does not remember it.
tw_status tw_choose_portable(tw_context *context, const tw_criteria *criteria, const char *why,
                             tw_choice **choice, tw_error *error);

// Whether another kernel would fail in the same way.
bool tw_is_final(const tw_criteria *criteria, tw_status status);

#endif
