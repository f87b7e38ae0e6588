// The device that a command works on, with a queue and a tw_context.
#ifndef TW_CLI_SESSION_H
#define TW_CLI_SESSION_H

#include "opencl/find_device.h"
#include "options/options.h"

#define CALL_CL(error, call) tw_check_opencl(call, #call, error)

typedef struct session {
  cl_device_id device;
  cl_context opencl;
  cl_command_queue queue;
  tw_context *context;
  tw_profile *profile;  // with all that the device has, whatever --portable says
  tw_profile_info info;
  bool verbose;
} session;

tw_context_options context_options(const options *given);

// A failure leaves nothing to close.
tw_status session_open(const options *given, session *opened, tw_error *error);
void session_close(session *opened);

// Refuses a wrong problem, and one that no buffer could take, before the host fills gigabytes.
tw_status check_fits(const session *on, const tw_problem *problem, tw_error *error);

#endif
