// Checks the OpenCL objects of a call. Nothing here allocates.
#ifndef TW_RUNTIME_CALL_CHECK_H
#define TW_RUNTIME_CALL_CHECK_H

#include "problem/workload.h"
#include "runtime/driver.h"
#include "runtime/executable.h"

// A call whose buffers have been checked.
typedef struct tw_call {
  tw_problem problem;  // resolved; a buffer that the call does not touch is NULL
  tw_workload workload;
  size_t workspace_bytes;  // of the caller's workspace, if there is one
} tw_call;

// For a plan, which may have no buffers yet, only those that are given are checked.
tw_status tw_call_check(const tw_driver *driver, const tw_problem *problem, bool for_plan,
                        tw_call *call, tw_error *error);

// Checks the queue and the wait list, and fills in `in_order`.
tw_status tw_submission_check(const tw_driver *driver, tw_submission *submission, tw_error *error);

#endif
