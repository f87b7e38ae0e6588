#ifndef TW_RUNTIME_MATMUL_H
#define TW_RUNTIME_MATMUL_H

#include "runtime/context.h"

// tw_matmul, which if `waits` is set takes its own kernel even where others go on without.
tw_status tw_enqueue_problem(tw_context *context, const tw_problem *problem, bool waits,
                             tw_submission *submission, cl_event *event, tw_error *error);

#endif
