// A plan is a choice held ready.
#include "runtime/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "runtime/dispatch.h"
#include "runtime/matmul.h"
#include "runtime/submit.h"
#include "slots/pack.h"

struct tw_plan {
  tw_context *context;
  tw_choice *choice;
  tw_choice *unpacked;  // for calls with no room for a pack that was not pinned; else NULL
  char config[TW_CONFIG_TEXT_CAPACITY];
  char pins[TW_CONFIG_TEXT_CAPACITY];  // the keys that the caller gave
};

// Takes over the reference to the choice.
static tw_status plan_of_choice(tw_context *context, tw_choice *choice, const tw_pins *pins,
                                tw_plan **plan, tw_error *error) {
  *plan = malloc(sizeof **plan);
  if (!*plan) {
    tw_choice_release(choice);
    return TW_NO_MEMORY(error);
  }
  atomic_fetch_add(&context->references, 1);
  (*plan)->context = context;
  (*plan)->choice = choice;
  (*plan)->unpacked = NULL;
  tw_config_format(&choice->kernel.config, (*plan)->config);
  tw_pins_format(pins, (*plan)->pins);
  return TW_OK;
}

// NULL if the other pinned keys leave none.
static tw_choice *choose_unpacked(tw_context *context, tw_criteria criteria, tw_pins pins) {
  pins.given.operands[TW_LHS].pack = pins.given.operands[TW_RHS].pack = 1;
  char text[TW_CONFIG_TEXT_CAPACITY];
  tw_pins_format(&pins, text);
  criteria.config = tw_keyed_text_of(text);
  tw_choice *choice = NULL;
  return tw_dispatch(context, &criteria, &choice, NULL) == TW_OK ? choice : NULL;
}

tw_status tw_plan_create(tw_context *context, const tw_problem *problem, tw_plan **plan,
                         tw_error *error) {
  if (!plan) return TW_FAIL(error, TW_INVALID_ARGUMENT, "plan is NULL");
  *plan = NULL;
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_call call;
  TW_TRY(tw_call_check(&context->driver, problem, true, &call, error));
  tw_pins pins;
  TW_TRY(tw_config_parse(problem->config, &pins, error));
  tw_criteria criteria = tw_criteria_of(context, &call);
  criteria.workload.m = TW_MAX(criteria.workload.m, 1);
  criteria.workload.n = TW_MAX(criteria.workload.n, 1);
  if (!criteria.workload.batches) criteria.workload.batches = criteria.workload.inner_batches = 1;
  tw_choice *choice = NULL;
  tw_error cause;
  tw_status status = tw_dispatch(context, &criteria, &choice, &cause);
  // Pinned keys may need more than the pool holds. The plan is how a caller learns how much.
  if ((status == TW_INVALID_ARGUMENT || status == TW_OUT_OF_MEMORY) && !problem->workspace) {
    criteria.workspace_limit = SIZE_MAX;
    status = tw_dispatch(context, &criteria, &choice, &cause);
  }
  if (status != TW_OK) {
    if (error) *error = cause;
    return status;
  }
  TW_TRY(plan_of_choice(context, choice, &pins, plan, error));
  if (tw_has_pack(&choice->kernel.config) && !tw_has_pack(&pins.value))
    (*plan)->unpacked = choose_unpacked(context, criteria, pins);
  return TW_OK;
}

tw_status tw_plan_of_kernel(tw_context *context, const tw_workload *workload,
                            const tw_kernel *kernel, tw_plan **plan, tw_error *error) {
  const tw_pins pins = tw_pins_of(&kernel->config);
  const tw_criteria criteria = {.workload = *workload, .workspace_limit = SIZE_MAX};
  tw_choice *choice = NULL;
  TW_TRY(tw_choice_create(&context->programs, &criteria, kernel, "pinned", &choice, error));
  return plan_of_choice(context, choice, &pins, plan, error);
}

void tw_plan_destroy(tw_plan *plan) {
  if (!plan) return;
  tw_choice_release(plan->choice);
  tw_choice_release(plan->unpacked);
  tw_context_destroy(plan->context);
  free(plan);
}

const char *tw_plan_config(const tw_plan *plan) { return plan ? plan->config : ""; }

size_t tw_plan_workspace_size(const tw_plan *plan) {
  return plan ? plan->choice->geometry.workspace_bytes : 0;
}

const tw_kernel *tw_plan_kernel(const tw_plan *plan) { return &plan->choice->kernel; }

tw_key tw_plan_source_key(const tw_plan *plan) { return plan->choice->program->source_key; }

const char *tw_plan_why(const tw_plan *plan) { return plan->choice->why; }

static tw_status check_texts(const tw_plan *plan, const tw_problem *problem, tw_error *error) {
  const tw_criteria *planned = &plan->choice->criteria;
  if (!tw_key_equal(tw_keyed_text_of(problem->epilogue_source).key, planned->epilogue.key)) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "epilogue_source differs from the plan's");
  }
  if (!problem->config || tw_key_equal(tw_keyed_text_of(problem->config).key, planned->config.key))
    return TW_OK;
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
  TW_TRY(tw_submission_check(&plan->context->driver, &submission, error));
  TW_TRY(tw_call_check(&plan->context->driver, problem, false, &call, error));
  TW_TRY(check_texts(plan, problem, error));
  if (tw_problem_is_noop(&call.problem)) return tw_submit_nothing(&submission, event, error);
  const tw_choice *choice = plan->choice;
  // Another alpha, beta or k can take bytes from integer sums to float ones, or back, and
  // a kernel for real scalars cannot take complex ones.
  tw_signature *signature = &call.workload.signature;
  const tw_signature *planned = &choice->kernel.signature;
  if (signature->has_exact_bytes != planned->has_exact_bytes ||
      signature->may_sum_codes < planned->may_sum_codes ||
      signature->needs_pairs > planned->needs_pairs) {
    signature->needs_pairs = planned->needs_pairs;
    signature->has_exact_bytes = planned->has_exact_bytes;
    signature->may_sum_codes = planned->may_sum_codes;
    TW_TRY(tw_kernel_accepts(&choice->kernel, signature, error));
    call.problem.config = plan->pins;
    return tw_enqueue_problem(plan->context, &call.problem, true, &submission, event, error);
  }
  signature->may_sum_codes = planned->may_sum_codes;
  signature->needs_pairs = planned->needs_pairs;
  if (memcmp(signature, planned, sizeof *signature) != 0)
    TW_TRY(tw_kernel_accepts(&choice->kernel, signature, error));
  const tw_recourse recourse = {plan->unpacked, plan->pins, tw_dispatch};
  return tw_submit(plan->context, choice, &recourse, &call, &submission, event, error);
}
