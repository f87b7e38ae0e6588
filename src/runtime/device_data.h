// Host data on a device: run it, check it and time it. These calls wait for the queue.
#ifndef TW_RUNTIME_DEVICE_DATA_H
#define TW_RUNTIME_DEVICE_DATA_H

#include <tilewright/tilewright.h>

#include "reference/host_data.h"

typedef struct tw_device_data {
  const tw_host_data *host;  // must outlive this
  cl_command_queue queue;    // in order; must outlive this
  tw_problem problem;        // the host's, with these buffers: ready for tw_matmul or tw_plan_run
  cl_mem buffers[TW_ROLE_COUNT];
  double timeout_seconds;  // how long tw_device_data_check waits; 0, the default, is for ever
  bool timed_out;          // then the queue may never drain, and releasing it may hang
} tw_device_data;

// Uploads into new buffers in the queue's context.
tw_status tw_device_data_create(cl_command_queue queue, const tw_host_data *host,
                                tw_device_data *data, tw_error *error);
void tw_device_data_release(tw_device_data *data);

// Restores the output, runs the plan once, and hands the result to tw_host_data_check.
tw_status tw_device_data_check(tw_device_data *data, tw_plan *plan, size_t samples,
                               double *relative_error, tw_error *error);

// Wall-clock seconds for one call, over `calls` of them back to back. They take turns among
// `copy_count` uploads on one queue, so that operands need not stay in the device's cache.
tw_status tw_device_data_time(const tw_device_data *copies, size_t copy_count, tw_plan *plan,
                              size_t calls, double *seconds, tw_error *error);

#endif
