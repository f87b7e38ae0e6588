#include "runtime/executable.h"

#include "runtime/opencl.h"

void tw_executable_release(tw_executable *executable) {
  for (size_t nth = 0; nth < TW_MAX_LAUNCHES; nth++) {
    if (executable->entries[nth]) (void)clReleaseKernel(executable->entries[nth]);
  }
  if (executable->program) (void)clReleaseProgram(executable->program);
  *executable = (tw_executable){0};
}

tw_status tw_executable_launch(const tw_executable *executable, const tw_geometry *geometry,
                               const tw_arguments *arguments, const tw_submission *submission,
                               cl_event *last, tw_error *error) {
  if (last) *last = NULL;
  for (size_t nth = 0; nth < geometry->launch_count; nth++) {
    for (cl_uint index = 0; index < arguments->count; index++) {
      const tw_argument *argument = &arguments->list[index];
      TW_TRY(TW_CL(
          error, clSetKernelArg(executable->entries[nth], index, argument->size, argument->value)));
    }
  }
  cl_event previous = NULL;
  cl_int code = CL_SUCCESS;
  for (size_t nth = 0; nth < geometry->launch_count && code == CL_SUCCESS; nth++) {
    const tw_launch *launch = &geometry->launches[nth];
    const bool chained = nth > 0 && !submission->in_order;
    const cl_uint wait_count = nth == 0 ? submission->wait_count : chained;
    const cl_event *wait_list = nth == 0 ? submission->wait_list : chained ? &previous : NULL;
    const bool needs_event =
        nth + 1 < geometry->launch_count ? !submission->in_order : last != NULL;
    cl_event event = NULL;
    code = clEnqueueNDRangeKernel(submission->queue, executable->entries[nth], 2, NULL,
                                  launch->global_size, launch->local_size, wait_count, wait_list,
                                  needs_event ? &event : NULL);
    if (code != CL_SUCCESS) break;
    if (previous) (void)clReleaseEvent(previous);
    previous = event;
  }
  if (last) {
    *last = previous;
  } else if (previous) {
    (void)clReleaseEvent(previous);
  }
  return tw_opencl_status(error, code, "clEnqueueNDRangeKernel");
}
