#include "runtime/executable.h"

#include "runtime/opencl.h"

void tw_executable_release(tw_executable *executable) {
  for (size_t nth = 0; nth < TW_ENTRY_COUNT; nth++) {
    if (executable->entries[nth]) (void)clReleaseKernel(executable->entries[nth]);
  }
  if (executable->program) (void)clReleaseProgram(executable->program);
  *executable = (tw_executable){0};
}

tw_status tw_set_arguments(cl_kernel entry, const tw_arguments *arguments, tw_error *error) {
  for (cl_uint index = 0; index < arguments->count; index++) {
    const tw_argument *argument = &arguments->list[index];
    TW_TRY(TW_CL(error, clSetKernelArg(entry, index, argument->size, argument->value)));
  }
  return TW_OK;
}

static void hand_over(cl_event event, cl_event *taker) {
  if (taker) {
    *taker = event;
  } else if (event) {
    (void)clReleaseEvent(event);
  }
}

tw_status tw_executable_launch(const tw_executable *executable, const tw_geometry *geometry,
                               const tw_arguments *arguments, const tw_submission *submission,
                               cl_event *last, tw_error *error) {
  if (last) *last = NULL;
  for (size_t nth = 0; nth < geometry->launch_count; nth++) {
    TW_TRY(tw_set_arguments(executable->entries[geometry->entries[nth]], arguments, error));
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
    code = clEnqueueNDRangeKernel(submission->queue, executable->entries[geometry->entries[nth]], 2,
                                  NULL, launch->global_size, launch->local_size, wait_count,
                                  wait_list, needs_event ? &event : NULL);
    if (code != CL_SUCCESS) break;
    if (previous) (void)clReleaseEvent(previous);
    previous = event;
  }
  hand_over(previous, last);
  return tw_opencl_status(error, code, "clEnqueueNDRangeKernel");
}

tw_status tw_executable_run(const tw_executable *executable, const tw_kernel *kernel,
                            const tw_geometry *geometry, const tw_problem *problem,
                            const tw_submission *submission, cl_event *last, tw_error *error) {
  tw_arguments arguments;
  tw_arguments_of(kernel, geometry, problem, &arguments);
  if (geometry->panels.count == 1)
    return tw_executable_launch(executable, geometry, &arguments, submission, last, error);

  const tw_workload workload = tw_workload_of(problem);
  tw_geometry moved = *geometry;
  cl_event previous = NULL;
  tw_status status =
      tw_executable_launch(executable, &moved, &arguments, submission, &previous, error);
  const tw_submission later = {submission->queue, submission->in_order, 1, &previous};
  for (uint64_t nth = 1; nth < moved.panels.count && status == TW_OK; nth++) {
    tw_geometry_move(kernel, &workload, nth, &moved);
    tw_arguments_of(kernel, &moved, problem, &arguments);
    cl_event done = NULL;
    status = tw_executable_launch(executable, &moved, &arguments, &later, &done, error);
    if (!done) continue;
    (void)clReleaseEvent(previous);
    previous = done;
  }
  hand_over(previous, last);
  return status;
}
