// What the command and the tuner may know of a plan.
#ifndef TW_RUNTIME_PLAN_H
#define TW_RUNTIME_PLAN_H

#include <tilewright/tilewright.h>

#include "cache/key.h"
#include "slots/kernel.h"

const tw_kernel *tw_plan_kernel(const tw_plan *plan);
tw_key tw_plan_source_key(const tw_plan *plan);
const char *tw_plan_why(const tw_plan *plan);  // the selector's reason, or that it was tuned

// A plan for this very kernel, which asks neither the selector nor the guard.
tw_status tw_plan_of_kernel(tw_context *context, const tw_workload *workload,
                            const tw_kernel *kernel, tw_plan **plan, tw_error *error);

#endif
