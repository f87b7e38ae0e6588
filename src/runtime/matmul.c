// The call: check, find the choice, submit.
#include "runtime/matmul.h"

#include "base/error.h"
#include "runtime/background.h"
#include "runtime/dispatch.h"
#include "runtime/submit.h"

tw_status tw_enqueue_problem(tw_context *context, const tw_problem *problem, bool waits,
                             tw_submission *submission, cl_event *event, tw_error *error) {
  tw_call call;
  TW_TRY(tw_submission_check(&context->driver, submission, error));
  TW_TRY(tw_call_check(&context->driver, problem, false, &call, error));
  if (tw_problem_is_noop(&call.problem)) {
    tw_pins pins;
    TW_TRY(tw_config_parse(problem->config, &pins, error));
    return tw_submit_nothing(submission, event, error);
  }
  const tw_criteria criteria = tw_criteria_of(context, &call);
  const bool goes_on = !waits && tw_may_use_general(context, problem);
  const tw_recourse recourse = {.pins = problem->config,
                                .dispatch = goes_on ? tw_dispatch_at_once : tw_dispatch};
  tw_choice *choice = NULL;
  TW_TRY(recourse.dispatch(context, &criteria, &choice, error));
  const tw_status status = tw_submit(context, choice, &recourse, &call, submission, event, error);
  tw_choice_release(choice);
  return status;
}

tw_status tw_matmul(tw_context *context, cl_command_queue queue, const tw_problem *problem,
                    cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                    tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_submission submission = {.queue = queue, .wait_count = wait_count, .wait_list = wait_list};
  return tw_enqueue_problem(context, problem, false, &submission, event, error);
}
