// A private OpenCL context on a driver's device, where a kernel that faults harms no caller's work.
#ifndef TW_RUNTIME_SANDBOX_H
#define TW_RUNTIME_SANDBOX_H

#include "runtime/driver.h"

typedef struct tw_sandbox {
  cl_context opencl;       // NULL while it is closed
  cl_command_queue queue;  // in order
} tw_sandbox;

tw_status tw_sandbox_open(const tw_driver *driver, tw_sandbox *sandbox, tw_error *error);
void tw_sandbox_close(tw_sandbox *sandbox);

// For work in a sandbox: the driver's log, no disk cache and no tuning file. Kernels are not
// proven, since that work checks their results itself, and gives up on one that hangs.
tw_context_options tw_sandbox_options(const tw_driver *driver);

#endif
