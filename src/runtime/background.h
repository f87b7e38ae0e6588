// Calls that do not wait for their own kernel. Another stands in, while the backlog's thread
// selects, compiles and proves that one.
#ifndef TW_RUNTIME_BACKGROUND_H
#define TW_RUNTIME_BACKGROUND_H

#include "runtime/context.h"

static inline bool tw_may_use_general(const tw_context *context, const tw_problem *problem) {
  return context->driver.compiles_in_background && !(problem->config && *problem->config);
}

// Like tw_dispatch, for criteria that pin nothing, but it waits only for a general kernel. The
// choice may have been made for another workload, so its geometry is not the call's. It does fit
// the workspace limit.
tw_status tw_dispatch_at_once(tw_context *context, const tw_criteria *criteria, tw_choice **choice,
                              tw_error *error);

// Gives a reference to the general choice for these criteria, which it builds if there is none.
tw_status tw_dispatch_general(tw_context *context, const tw_criteria *criteria, tw_choice **general,
                              tw_error *error);

#endif
