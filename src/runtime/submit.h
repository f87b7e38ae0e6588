// Enqueues a call that has been checked: finds its scratch, and launches its kernels.
#ifndef TW_RUNTIME_SUBMIT_H
#define TW_RUNTIME_SUBMIT_H

#include "runtime/call_check.h"
#include "runtime/context.h"

// Where scratch is short, takes smaller panels; then `unpacked`, if that is not NULL; and then a
// kernel that fits and keeps the same `pins`.
tw_status tw_submit(tw_context *context, const tw_choice *choice, const tw_choice *unpacked,
                    const char *pins, tw_call *call, const tw_submission *submission,
                    cl_event *event, tw_error *error);

// For a call that changes nothing, but whose event must still follow its wait list.
tw_status tw_submit_nothing(const tw_submission *submission, cl_event *event, tw_error *error);

#endif
