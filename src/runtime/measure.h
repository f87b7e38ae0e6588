// Checks and times a plan on data that is on the device. These calls wait for the queue.
#ifndef TW_RUNTIME_MEASURE_H
#define TW_RUNTIME_MEASURE_H

#include "runtime/device_data.h"

// Restores the output, runs the plan once, and hands the result to tw_host_data_check.
tw_status tw_measure_error(tw_device_data *data, tw_plan *plan, size_t samples,
                           double *relative_error, tw_error *error);

// Wall-clock seconds for one call, over `calls` of them back to back. They take turns among
// `copy_count` uploads on one queue, so that operands need not stay in the device's cache.
tw_status tw_measure_seconds(const tw_device_data *copies, size_t copy_count, tw_plan *plan,
                             size_t calls, double *seconds, tw_error *error);

#endif
