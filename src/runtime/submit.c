#include "runtime/submit.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/dispatch.h"
#include "runtime/opencl.h"
#include "slots/pack.h"

tw_status tw_submit_nothing(const tw_submission *submission, cl_event *event, tw_error *error) {
  if (!event && submission->wait_count == 0) return TW_OK;
  return TW_CL(error, clEnqueueMarkerWithWaitList(submission->queue, submission->wait_count,
                                                  submission->wait_list, event));
}

// One try at a call.
typedef struct attempt {
  tw_context *context;
  tw_call *call;
  const tw_submission *submission;
  cl_event *event;
  size_t lacking_bytes;  // of scratch, in which case nothing was enqueued
} attempt;

static tw_status enqueue(attempt *state, const tw_choice *choice, const tw_geometry *geometry,
                         tw_error *error) {
  tw_pool *pool = &state->context->pool;
  tw_problem *problem = &state->call->problem;
  tw_pool_slice *slice = NULL;
  const size_t scratch_bytes = geometry->workspace_bytes;
  state->lacking_bytes = scratch_bytes;
  if (scratch_bytes == 0) {
    problem->workspace = NULL;
  } else if (!problem->workspace) {
    TW_TRY(tw_pool_borrow(pool, state->submission, scratch_bytes, &slice, error));
    if (!slice) return TW_OK;
    problem->workspace = slice->buffer;
  } else if (state->call->workspace_bytes < scratch_bytes) {
    return TW_OK;
  }
  state->lacking_bytes = 0;
  cl_event last = NULL;
  const bool needs_event = state->event || (slice && slice->needs_event);
  tw_program *program = choice->program;
  tw_mutex_lock(&program->launch_lock);
  const tw_status status =
      tw_executable_run(&program->executable, &choice->kernel, geometry, problem, state->submission,
                        needs_event ? &last : NULL, error);
  tw_mutex_unlock(&program->launch_lock);
  if (slice) tw_pool_return(pool, slice, last);
  if (status == TW_OK && state->event) {
    *state->event = last;
  } else if (last) {
    (void)clReleaseEvent(last);
  }
  return status;
}

// Panels that each leave most of the device idle cost more than a pack gains.
static bool starves_device(const tw_kernel *kernel, const tw_geometry *geometry) {
  return geometry->panels.count > 1 && 2 * (uint64_t)geometry->jobs <= kernel->compute_units;
}

// Halves a pack's panels for as long as that helps.
static tw_status enqueue_in_panels(attempt *state, const tw_choice *choice, bool can_drop_pack,
                                   tw_error *error) {
  const tw_workload *workload = &state->call->workload;
  size_t limit = tw_workspace_limit(state->context, state->call);
  bool is_as_chosen = limit == choice->criteria.workspace_limit &&
                      memcmp(workload, &choice->criteria.workload, sizeof *workload) == 0;
  for (;; is_as_chosen = false, limit = state->lacking_bytes / 2) {
    tw_geometry geometry;
    if (!is_as_chosen) {
      TW_TRY(tw_geometry_within(&choice->kernel, workload, limit, &geometry, error));
      state->lacking_bytes = geometry.workspace_bytes;
      if (can_drop_pack && starves_device(&choice->kernel, &geometry)) return TW_OK;
    }
    TW_TRY(enqueue(state, choice, is_as_chosen ? &choice->geometry : &geometry, error));
    if (!state->lacking_bytes && !is_as_chosen && geometry.panels.count > 1 &&
        limit < choice->geometry.workspace_bytes) {
      tw_log(&state->context->driver.logger, TW_LOG_INFO,
             "scratch is short, so %ux%ux%u takes %" PRIu64 " panels", workload->m, workload->n,
             workload->k, geometry.panels.count);
    }
    if (!state->lacking_bytes || state->lacking_bytes > limit) return TW_OK;
    if (!tw_has_pack(&choice->kernel.config)) return TW_OK;
  }
}

static tw_status refuse_scratch(const attempt *state, const tw_choice *choice, tw_error *error) {
  const tw_call *call = state->call;
  if (call->problem.workspace) {
    return TW_FAIL(
        error, tw_has_pack(&choice->kernel.config) ? TW_OUT_OF_MEMORY : TW_INVALID_ARGUMENT,
        "workspace: the buffer is too small: it holds %zu bytes, and the kernel needs %zu",
        call->workspace_bytes, state->lacking_bytes);
  }
  return TW_FAIL(error, TW_OUT_OF_MEMORY,
                 "the pinned config needs %zu bytes of scratch, and the pool of %.3g MiB does not "
                 "have them free; pass a workspace",
                 state->lacking_bytes, (double)state->context->pool.limit / (1 << 20));
}

static tw_status enqueue_frugal(attempt *state, const tw_choice *choice,
                                const tw_recourse *recourse, tw_error *error) {
  const tw_call *call = state->call;
  const tw_criteria criteria = {
      .workload = call->workload,
      .workspace_limit = call->problem.workspace ? call->workspace_bytes : 0,
      .config = tw_keyed_text_of(recourse->pins),
      .epilogue = {call->problem.epilogue_source, choice->criteria.epilogue.key},
  };
  tw_choice *frugal = NULL;
  tw_error cause;
  tw_status status = recourse->dispatch(state->context, &criteria, &frugal, &cause);
  if (status == TW_INVALID_ARGUMENT || status == TW_OUT_OF_MEMORY)
    return refuse_scratch(state, choice, error);
  if (status != TW_OK) {
    if (error) *error = cause;
    return status;
  }
  tw_geometry geometry;
  status = tw_geometry_within(&frugal->kernel, &call->workload, criteria.workspace_limit, &geometry,
                              error);
  if (status == TW_OK) status = enqueue(state, frugal, &geometry, error);
  tw_choice_release(frugal);
  return status;
}

tw_status tw_submit(tw_context *context, const tw_choice *choice, const tw_recourse *recourse,
                    tw_call *call, const tw_submission *submission, cl_event *event,
                    tw_error *error) {
  const tw_logger *logger = &context->driver.logger;
  if (!tw_has_alpha(&call->problem) && !tw_has_beta(&call->problem) &&
      !atomic_exchange(&context->warned_of_zero_alpha, true)) {
    tw_log(logger, TW_LOG_WARNING, "alpha and beta are both 0; a plain product needs alpha = 1");
  }
  const tw_choice *unpacked = recourse->unpacked;
  attempt state = {context, call, submission, event};
  TW_TRY(enqueue_in_panels(&state, choice, unpacked != NULL, error));
  if (!state.lacking_bytes) return TW_OK;
  const bool packs = tw_has_pack(&choice->kernel.config);
  if (packs) {
    tw_log(logger, TW_LOG_INFO, "there is too little scratch for the pack of %ux%ux%u",
           call->workload.m, call->workload.n, call->workload.k);
  }
  if (unpacked && tw_kernel_accepts(&unpacked->kernel, &call->workload.signature, NULL) == TW_OK) {
    TW_TRY(enqueue_in_panels(&state, unpacked, false, error));
    if (!state.lacking_bytes) return TW_OK;
  }
  if (call->problem.workspace && !packs) return refuse_scratch(&state, choice, error);
  return enqueue_frugal(&state, choice, recourse, error);
}
