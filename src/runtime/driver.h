// One device in one OpenCL context, with all else that building a kernel for it depends on.
// It does not change once it is open, so any thread reads it with no lock.
#ifndef TW_RUNTIME_DRIVER_H
#define TW_RUNTIME_DRIVER_H

#include "runtime/probe.h"
#include "runtime/store.h"

typedef struct tw_driver {
  cl_context opencl;
  cl_device_id device;
  tw_profile profile;  // before any known-answer check
  tw_key key;          // differs between any two set-ups that might not run each other's binaries
  tw_build_terms terms;
  bool proves_kernels;
  bool compiles_in_background;
  tw_logger logger;
  tw_store store;
} tw_driver;

tw_status tw_driver_open(cl_context opencl, cl_device_id device, const tw_context_options *options,
                         tw_driver *driver, tw_error *error);
void tw_driver_close(tw_driver *driver);

#endif
