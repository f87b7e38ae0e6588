#include "runtime/dispatch.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "device/facts.h"
#include "select/select.h"
#include "slots/pack.h"

tw_criteria tw_criteria_of(const tw_context *context, const tw_call *call) {
  return (tw_criteria){
      .workload = call->workload,
      .workspace_limit = tw_workspace_limit(context, call),
      .config = tw_keyed_text_of(call->problem.config),
      .epilogue = tw_keyed_text_of(call->problem.epilogue_source),
  };
}

bool tw_is_final(const tw_criteria *criteria, tw_status status) {
  if (status == TW_COMPILE_FAILED) return criteria->workload.signature.has_epilogue_source;
  return status == TW_OUT_OF_MEMORY || status == TW_OPENCL_FAILED;
}

// Sets `*outdated` if a feature that the profile has turns out to fail its check.
static tw_status try_ranking(tw_context *context, const tw_criteria *criteria,
                             const tw_profile *profile, const tw_ranking *ranking, const char *why,
                             bool *outdated, tw_choice **choice, tw_error *error) {
  tw_status status = TW_FAIL(error, TW_UNSUPPORTED, "no config fits the device");
  tw_error wrong = {TW_OK};  // it says more than the refusal of a later config
  for (size_t nth = 0; nth < ranking->count; nth++) {
    const tw_candidate *candidate = &ranking->candidates[nth];
    tw_kernel kernel;
    TW_TRY(tw_kernel_derive(&ranking->signature, &candidate->config, profile, &kernel, error));
    *outdated = tw_guard_verify(&context->guard, kernel.features) != kernel.features;
    if (*outdated) break;
    status = tw_choice_create(&context->programs, criteria, &kernel, why ? why : candidate->why,
                              choice, error);
    if (status == TW_OK || tw_is_final(criteria, status)) break;
    char config[TW_CONFIG_TEXT_CAPACITY];
    tw_config_format(&candidate->config, config);
    tw_log(&context->driver.logger, TW_LOG_WARNING, "the driver %s %s: %s",
           status == TW_WRONG_RESULT ? "miscompiles" : "refuses", config, error->message);
    if (status == TW_WRONG_RESULT && wrong.status == TW_OK) wrong = *error;
  }
  if (status == TW_OK || tw_is_final(criteria, status) || wrong.status == TW_OK) return status;
  *error = wrong;
  return wrong.status;
}

// A caller with no log would not learn why a device that has the feature cannot use it.
static void mention_failed_features(tw_context *context, tw_error *error) {
  for (size_t bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    const tw_verdict verdict = tw_guard_verdict(&context->guard, 1U << bit);
    if (verdict.kind != TW_VERDICT_FAILED) continue;
    const size_t length = strlen(error->message);
    (void)snprintf(error->message + length, sizeof error->message - length,
                   "; the feature %s failed its known-answer check: %s", tw_feature_name(1U << bit),
                   verdict.reason);
  }
}

static tw_status choose_with(tw_context *context, const tw_criteria *criteria, const tw_pins *pins,
                             const tw_pins *callers_pins, const char *why, tw_choice **choice,
                             tw_error *error) {
  for (;;) {
    const tw_profile profile = tw_guard_profile(&context->guard);
    const tw_request request = {.workload = &criteria->workload,
                                .profile = &profile,
                                .pins = pins,
                                .workspace_limit = criteria->workspace_limit,
                                .callers_pins = callers_pins};
    tw_ranking ranking;
    const tw_status selected = tw_select(&request, &ranking, error);
    // The selector allocates nothing: what it lacks is workspace.
    if (selected == TW_OUT_OF_MEMORY && !tw_has_pack(&callers_pins->value))
      return error->status = TW_INVALID_ARGUMENT;
    if (selected == TW_UNSUPPORTED) mention_failed_features(context, error);
    TW_TRY(selected);
    bool outdated = false;
    const tw_status status =
        try_ranking(context, criteria, &profile, &ranking, why, &outdated, choice, error);
    if (!outdated) return status;
  }
}

static tw_status choose(tw_context *context, const tw_criteria *criteria, tw_choice **choice,
                        tw_error *error) {
  tw_pins pins;
  TW_TRY(tw_config_parse(criteria->config.text, &pins, error));
  tw_pins tuned;
  const size_t line = tw_context_find_tuned(context, &criteria->workload, &pins, &tuned);

  tw_error cause;
  tw_status status = TW_UNSUPPORTED;
  if (line)
    status = choose_with(context, criteria, &tuned, &pins, "from the tuning file", choice, &cause);
  if (status != TW_OK && !tw_is_final(criteria, status)) {
    if (line) {
      // A lack of scratch is no fault of the entry.
      tw_log(&context->driver.logger, status == TW_INVALID_ARGUMENT ? TW_LOG_INFO : TW_LOG_WARNING,
             "%s: line %zu does not fit %ux%ux%u: %s", context->tuning_file, line,
             criteria->workload.m, criteria->workload.n, criteria->workload.k, cause.message);
    }
    status = choose_with(context, criteria, &pins, &pins, NULL, choice, &cause);
  }
  if (status != TW_OK && error) *error = cause;
  return status;
}

tw_status tw_choose_portable(tw_context *context, const tw_criteria *criteria, const char *why,
                             tw_choice **choice, tw_error *error) {
  tw_pins pins;
  TW_TRY(tw_config_parse(criteria->config.text, &pins, error));
  tw_profile profile = context->driver.profile;
  tw_profile_drop_features(&profile, TW_VENDOR_FEATURES);
  const tw_request request = {&criteria->workload, &profile, &pins, criteria->workspace_limit};
  tw_ranking ranking;
  TW_TRY(tw_select(&request, &ranking, error));
  bool outdated = false;
  return try_ranking(context, criteria, &profile, &ranking, why, &outdated, choice, error);
}

tw_choice *tw_recall_choice(tw_context *context, const tw_criteria *criteria) {
  tw_choice *choice = tw_choice_table_find(&context->choices, criteria);
  if (choice) tw_program_touch(&context->programs, choice->program);
  return choice;
}

tw_status tw_dispatch(tw_context *context, const tw_criteria *criteria, tw_choice **choice,
                      tw_error *error) {
  *choice = tw_recall_choice(context, criteria);
  if (*choice) return TW_OK;
  const tw_status status = choose(context, criteria, choice, error);
  if (status == TW_OK) tw_choice_table_add(&context->choices, *choice);
  if (atomic_exchange(&context->programs.has_evicted, false)) {
    tw_choice_table_forget_evicted(&context->choices);
  }
  return status;
}
