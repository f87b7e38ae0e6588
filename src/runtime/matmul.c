// The call: check, find the choice, submit.
#include "base/error.h"
#include "runtime/dispatch.h"
#include "runtime/submit.h"

tw_status tw_matmul(tw_context *context, cl_command_queue queue, const tw_problem *problem,
                    cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                    tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_submission submission = {.queue = queue, .wait_count = wait_count, .wait_list = wait_list};
  tw_call call;
  TW_TRY(tw_submission_check(&context->driver, &submission, error));
  TW_TRY(tw_call_check(&context->driver, problem, false, &call, error));
  if (tw_problem_is_noop(&call.problem)) {
    tw_pins pins;
    TW_TRY(tw_config_parse(problem->config, &pins, error));
    return tw_submit_nothing(&submission, event, error);
  }
  const tw_criteria criteria = tw_criteria_of(context, &call);
  tw_choice *choice = NULL;
  TW_TRY(tw_dispatch(context, &criteria, &choice, error));
  const tw_status status =
      tw_submit(context, choice, NULL, problem->config, &call, &submission, event, error);
  tw_choice_release(choice);
  return status;
}
