// Enqueues a call that has been checked: finds its scratch, and launches its kernels.
#ifndef TW_RUNTIME_SUBMIT_H
#define TW_RUNTIME_SUBMIT_H

#include "runtime/call_check.h"
#include "runtime/context.h"

// What a call turns to where scratch is short, and smaller panels do not help.
typedef struct tw_recourse {
  const tw_choice *unpacked;  // first this, unless it is NULL
  // Then a kernel that fits and keeps the same pins, from this function.
  const char *pins;
  tw_status (*dispatch)(tw_context *, const tw_criteria *, tw_choice **, tw_error *);
} tw_recourse;

tw_status tw_submit(tw_context *context, const tw_choice *choice, const tw_recourse *recourse,
                    tw_call *call, const tw_submission *submission, cl_event *event,
                    tw_error *error);

// For a call that changes nothing, but whose event must still follow its wait list.
tw_status tw_submit_nothing(const tw_submission *submission, cl_event *event, tw_error *error);

#endif
