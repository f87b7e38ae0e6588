// The call: check, find the choice, find scratch, enqueue. A plan is a choice held ready.
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "runtime/context.h"
#include "runtime/opencl.h"
#include "runtime/operands.h"
#include "runtime/plan.h"

struct tw_plan {
  tw_context *context;
  tw_choice *choice;
  char config[TW_CONFIG_TEXT_CAPACITY];
};

static const char *or_empty(const char *text) { return text ? text : ""; }

static tw_question question_of(const tw_call *call) {
  return (tw_question){
      .workload = call->workload,
      .workspace_limit = call->problem.workspace ? call->workspace_bytes : TW_POOL_BYTES,
      .config = or_empty(call->problem.config),
      .epilogue_source = or_empty(call->problem.epilogue_source),
  };
}

static tw_status enqueue_nothing(const tw_submission *submission, cl_event *event,
                                 tw_error *error) {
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

// With no scratch to be had, takes a kernel that needs none and keeps the same pinned keys.
static tw_status run(tw_context *context, const tw_choice *choice, const tw_geometry *geometry,
                     tw_call *call, const tw_submission *submission, cl_event *event,
                     tw_error *error) {
  if (call->problem.alpha == 0 && call->problem.beta == 0 &&
      !atomic_exchange(&context->warned_of_zero_alpha, true)) {
    tw_log(context, TW_LOG_WARNING, "alpha and beta are both 0; a plain product needs alpha = 1");
  }
  bool no_scratch = false;
  TW_TRY(enqueue(context, choice, geometry, call, submission, &no_scratch, event, error));
  if (!no_scratch) return TW_OK;
  tw_question question = choice->question;
  question.workload = call->workload;
  question.workspace_limit = 0;
  tw_choice *frugal = NULL;
  tw_error cause;
  tw_status status = tw_choice_get(context, &question, &frugal, &cause);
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

tw_status tw_matmul(tw_context *context, cl_command_queue queue, const tw_problem *problem,
                    cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                    tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_submission submission = {.queue = queue, .wait_count = wait_count, .wait_list = wait_list};
  tw_call call;
  TW_TRY(tw_submission_check(context, &submission, error));
  TW_TRY(tw_call_check(context, problem, false, &call, error));
  if (tw_problem_is_noop(&call.problem)) {
    tw_pins pins;
    TW_TRY(tw_config_parse(problem->config, &pins, error));
    return enqueue_nothing(&submission, event, error);
  }
  const tw_question question = question_of(&call);
  tw_choice *choice = NULL;
  TW_TRY(tw_choice_get(context, &question, &choice, error));
  const tw_status status =
      run(context, choice, &choice->geometry, &call, &submission, event, error);
  tw_choice_release(choice);
  return status;
}

// Takes over the reference to the choice.
static tw_status plan_of_choice(tw_context *context, tw_choice *choice, tw_plan **plan,
                                tw_error *error) {
  *plan = malloc(sizeof **plan);
  if (!*plan) {
    tw_choice_release(choice);
    return TW_NO_MEMORY(error);
  }
  atomic_fetch_add(&context->references, 1);
  (*plan)->context = context;
  (*plan)->choice = choice;
  tw_config_format(&choice->kernel.config, (*plan)->config);
  return TW_OK;
}

tw_status tw_plan_create(tw_context *context, const tw_problem *problem, tw_plan **plan,
                         tw_error *error) {
  if (!plan) return TW_FAIL(error, TW_INVALID_ARGUMENT, "plan is NULL");
  *plan = NULL;
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_call call;
  TW_TRY(tw_call_check(context, problem, true, &call, error));
  tw_question question = question_of(&call);
  question.workload.m = TW_MAX(question.workload.m, 1);
  question.workload.n = TW_MAX(question.workload.n, 1);
  question.workload.batches = TW_MAX(question.workload.batches, 1);
  tw_choice *choice = NULL;
  tw_error cause;
  tw_status status = tw_choice_get(context, &question, &choice, &cause);
  // Pinned keys may need more than the pool holds. The plan is how a caller learns how much.
  if (status == TW_INVALID_ARGUMENT && !problem->workspace) {
    question.workspace_limit = SIZE_MAX;
    status = tw_choice_get(context, &question, &choice, &cause);
  }
  if (status == TW_OK) return plan_of_choice(context, choice, plan, error);
  if (error) *error = cause;
  return status;
}

tw_status tw_plan_of_kernel(tw_context *context, const tw_workload *workload,
                            const tw_kernel *kernel, tw_plan **plan, tw_error *error) {
  char config[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(&kernel->config, config);
  const tw_question question = {*workload, SIZE_MAX, config, ""};
  tw_choice *choice = NULL;
  TW_TRY(tw_choice_create(context, &question, kernel, "pinned", &choice, error));
  return plan_of_choice(context, choice, plan, error);
}

void tw_plan_destroy(tw_plan *plan) {
  if (!plan) return;
  tw_choice_release(plan->choice);
  tw_context_destroy(plan->context);
  free(plan);
}

const char *tw_plan_config(const tw_plan *plan) { return plan ? plan->config : ""; }

size_t tw_plan_workspace_size(const tw_plan *plan) {
  return plan ? plan->choice->geometry.workspace_bytes : 0;
}

const tw_kernel *tw_plan_kernel(const tw_plan *plan) { return &plan->choice->kernel; }

const char *tw_plan_why(const tw_plan *plan) { return plan->choice->why; }

static tw_status check_texts(const tw_plan *plan, const tw_problem *problem, tw_error *error) {
  const tw_question *planned = &plan->choice->question;
  if (strcmp(or_empty(problem->epilogue_source), planned->epilogue_source) != 0) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "epilogue_source differs from the plan's");
  }
  if (!problem->config || strcmp(problem->config, planned->config) == 0) return TW_OK;
  tw_pins pins;
  TW_TRY(tw_config_parse(problem->config, &pins, error));
  if (tw_pins_allow(&pins, &plan->choice->kernel.config)) return TW_OK;
  return TW_FAIL(error, TW_INVALID_CONFIG, "config pins %s, but the plan's kernel is %s",
                 problem->config, plan->config);
}

tw_status tw_plan_run(tw_plan *plan, cl_command_queue queue, const tw_problem *problem,
                      cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                      tw_error *error) {
  if (!plan) return TW_FAIL(error, TW_INVALID_ARGUMENT, "plan is NULL");
  tw_submission submission = {.queue = queue, .wait_count = wait_count, .wait_list = wait_list};
  tw_call call;
  TW_TRY(tw_submission_check(plan->context, &submission, error));
  TW_TRY(tw_call_check(plan->context, problem, false, &call, error));
  TW_TRY(check_texts(plan, problem, error));
  if (tw_problem_is_noop(&call.problem)) return enqueue_nothing(&submission, event, error);
  const tw_choice *choice = plan->choice;
  tw_geometry geometry = choice->geometry;
  if (memcmp(&call.workload, &choice->question.workload, sizeof call.workload) != 0) {
    TW_TRY(tw_kernel_accepts(&choice->kernel, &call.workload.signature, error));
    TW_TRY(tw_geometry_of(&choice->kernel, &call.workload, &geometry, error));
  }
  return run(plan->context, choice, &geometry, &call, &submission, event, error);
}
