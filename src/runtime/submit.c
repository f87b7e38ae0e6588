#include "runtime/submit.h"

#include "runtime/dispatch.h"
#include "runtime/opencl.h"

tw_status tw_submit_nothing(const tw_submission *submission, cl_event *event, tw_error *error) {
  if (!event && submission->wait_count == 0) return TW_OK;
  return TW_CL(error, clEnqueueMarkerWithWaitList(submission->queue, submission->wait_count,
                                                  submission->wait_list, event));
}

// Sets `*no_scratch`, and enqueues nothing, if the pool has no slice free.
static tw_status enqueue(tw_context *context, const tw_choice *choice, const tw_geometry *geometry,
                         tw_call *call, const tw_submission *submission, bool *no_scratch,
                         cl_event *event, tw_error *error) {
  tw_pool_slice *slice = NULL;
  const size_t scratch_bytes = geometry->workspace_bytes;
  if (scratch_bytes == 0) {
    call->problem.workspace = NULL;
  } else if (!call->problem.workspace) {
    TW_TRY(tw_pool_borrow(&context->pool, submission, scratch_bytes, &slice, error));
    *no_scratch = !slice;
    if (!slice) return TW_OK;
    call->problem.workspace = slice->buffer;
  } else if (call->workspace_bytes < scratch_bytes) {
    return TW_FAIL(
        error, TW_INVALID_ARGUMENT,
        "workspace: the buffer is too small: it holds %zu bytes, and the kernel needs %zu",
        call->workspace_bytes, scratch_bytes);
  }
  tw_arguments arguments;
  tw_arguments_pack(&choice->kernel, geometry, &call->problem, &arguments);
  cl_event last = NULL;
  const bool needs_event = event || (slice && slice->needs_event);
  tw_program *program = choice->program;
  pthread_mutex_lock(&program->launch_lock);
  const tw_status status = tw_executable_launch(&program->executable, geometry, &arguments,
                                                submission, needs_event ? &last : NULL, error);
  pthread_mutex_unlock(&program->launch_lock);
  if (slice) tw_pool_return(&context->pool, slice, last);
  if (status == TW_OK && event) {
    *event = last;
  } else if (last) {
    (void)clReleaseEvent(last);
  }
  return status;
}

tw_status tw_submit(tw_context *context, const tw_choice *choice, const char *pins,
                    const tw_geometry *geometry, tw_call *call, const tw_submission *submission,
                    cl_event *event, tw_error *error) {
  if (call->problem.alpha == 0 && call->problem.beta == 0 &&
      !atomic_exchange(&context->warned_of_zero_alpha, true)) {
    tw_log(&context->driver.logger, TW_LOG_WARNING,
           "alpha and beta are both 0; a plain product needs alpha = 1");
  }
  bool no_scratch = false;
  TW_TRY(enqueue(context, choice, geometry, call, submission, &no_scratch, event, error));
  if (!no_scratch) return TW_OK;
  const tw_criteria criteria = {
      .workload = call->workload,
      .config = tw_keyed_text_of(pins),
      .epilogue = {call->problem.epilogue_source, choice->criteria.epilogue.key},
  };
  tw_choice *frugal = NULL;
  tw_error cause;
  tw_status status = tw_dispatch(context, &criteria, &frugal, &cause);
  if (status == TW_INVALID_ARGUMENT) {
    return TW_FAIL(error, TW_OUT_OF_MEMORY,
                   "the pinned config needs %zu bytes of scratch, and the pool of %d MiB does not "
                   "have them free; pass a workspace",
                   geometry->workspace_bytes, TW_POOL_BYTES >> 20);
  }
  if (status != TW_OK) {
    if (error) *error = cause;
    return status;
  }
  status = enqueue(context, frugal, &frugal->geometry, call, submission, &no_scratch, event, error);
  tw_choice_release(frugal);
  return status;
}
