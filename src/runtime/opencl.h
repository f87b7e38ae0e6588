// OpenCL's codes as statuses, and the queries whose answers have no fixed size.
#ifndef TW_RUNTIME_OPENCL_H
#define TW_RUNTIME_OPENCL_H

#include <tilewright/tilewright.h>

#include "base/error.h"

enum { TW_MAX_DEVICES = 256 };  // in one OpenCL context

// `what` is the call that failed; anything from its first parenthesis on is left out.
void tw_opencl_describe(tw_error *error, tw_status status, cl_int code, const char *what);

static inline tw_status tw_opencl_failure(tw_error *error, cl_int code, const char *what) {
  const bool no_memory = code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
  const tw_status status = no_memory ? TW_OUT_OF_MEMORY : TW_OPENCL_FAILED;
  tw_opencl_describe(error, status, code, what);
  return status;
}

static inline tw_status tw_opencl_status(tw_error *error, cl_int code, const char *what) {
  return code == CL_SUCCESS ? TW_OK : tw_opencl_failure(error, code, what);
}

#define TW_CL(error, call) tw_opencl_status(error, call, #call)

// The arguments of a clGet...Info call that fill `variable`.
#define TW_INTO(variable) sizeof(__typeof__(variable)), &(variable), NULL

// The caller frees `*text`, which is NULL on failure.
tw_status tw_device_text(cl_device_id device, cl_device_info name, char **text, tw_error *error);
tw_status tw_platform_text(cl_device_id device, cl_platform_info name, char **text,
                           tw_error *error);

// Flushes nothing. Sets `*finished` once the event is complete or has failed.
tw_status tw_event_wait_until(cl_event event, double deadline, bool *finished, tw_error *error);

#endif
