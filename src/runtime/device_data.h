// Host data on a device, for runs whose result is checked. These calls wait for the queue.
#ifndef TW_RUNTIME_DEVICE_DATA_H
#define TW_RUNTIME_DEVICE_DATA_H

#include "reference/host_data.h"
#include "runtime/executable.h"

typedef struct tw_device_data {
  const tw_host_data *host;  // must outlive this
  cl_command_queue queue;    // in order; must outlive this
  tw_problem problem;        // the host's, with these buffers: ready for tw_matmul or tw_plan_run
  tw_annexes annexes;        // that it points to
  cl_mem buffers[TW_ROLE_COUNT];
  double timeout_seconds;  // how long a check waits; 0, the default, is for ever
  bool timed_out;          // then the queue may never drain, and releasing it may hang
} tw_device_data;

// Uploads into new buffers in the queue's context.
tw_status tw_device_data_create(cl_command_queue queue, const tw_host_data *host,
                                tw_device_data *data, tw_error *error);
void tw_device_data_release(tw_device_data *data);

// Puts back what a run overwrites.
tw_status tw_device_data_restore(const tw_device_data *data, tw_error *error);

// Waits for the run that `done` ends, releases that event, and hands the result to
// tw_host_data_check.
tw_status tw_device_data_check(tw_device_data *data, cl_event done, size_t samples,
                               double *relative_error, tw_error *error);

// Runs an executable of this kernel on the data, with scratch of its own, and checks every element.
// The caller's epilogue, if the kernel has one, is bypassed.
tw_status tw_device_data_try(tw_device_data *data, const tw_kernel *kernel,
                             const tw_executable *executable, tw_error *error);

#endif
