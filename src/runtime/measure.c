#include "runtime/measure.h"

#include "platform/clock.h"
#include "runtime/opencl.h"

tw_status tw_measure_error(tw_device_data *data, tw_plan *plan, size_t samples,
                           double *relative_error, tw_error *error) {
  TW_TRY(tw_device_data_restore(data, error));
  cl_event done = NULL;
  TW_TRY(tw_plan_run(plan, data->queue, &data->problem, 0, NULL, &done, error));
  return tw_device_data_check(data, done, samples, relative_error, error);
}

tw_status tw_measure_seconds(const tw_device_data *copies, size_t copy_count, tw_plan *plan,
                             size_t calls, double *seconds, tw_error *error) {
  cl_command_queue queue = copies[0].queue;
  TW_TRY(TW_CL(error, clFinish(queue)));
  const double start = tw_now();
  for (size_t nth = 0; nth < calls; nth++) {
    TW_TRY(tw_plan_run(plan, queue, &copies[nth % copy_count].problem, 0, NULL, NULL, error));
  }
  TW_TRY(TW_CL(error, clFinish(queue)));
  *seconds = (tw_now() - start) / (double)calls;
  return TW_OK;
}
