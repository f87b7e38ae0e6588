#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "runtime/context.h"
#include "select/select.h"

// Another kernel would fail in the same way.
static bool is_final(const tw_question *question, tw_status status) {
  if (status == TW_COMPILE_FAILED) return question->workload.signature.has_epilogue_source;
  return status == TW_OUT_OF_MEMORY || status == TW_OPENCL_FAILED;
}

// Sets `*outdated` if a feature that the profile has turns out to fail its check.
static tw_status try_ranking(tw_context *context, const tw_question *question,
                             const tw_profile *profile, const tw_ranking *ranking, const char *why,
                             bool *outdated, tw_choice **choice, tw_error *error) {
  tw_status status = TW_FAIL(error, TW_UNSUPPORTED, "no config fits the device");
  for (size_t nth = 0; nth < ranking->count; nth++) {
    const tw_candidate *candidate = &ranking->candidates[nth];
    tw_kernel kernel;
    TW_TRY(tw_kernel_derive(&question->workload.signature, &candidate->config, profile, &kernel,
                            error));
    *outdated = tw_guard_verify(context, kernel.features) != kernel.features;
    if (*outdated) break;
    status =
        tw_choice_create(context, question, &kernel, why ? why : candidate->why, choice, error);
    if (status == TW_OK || is_final(question, status)) break;
    char config[TW_CONFIG_TEXT_CAPACITY];
    tw_config_format(&candidate->config, config);
    tw_log(context, TW_LOG_WARNING, "the driver refuses %s: %s", config, error->message);
  }
  return status;
}

// A caller with no log would not learn why a device that has the feature cannot use it.
static void mention_failed_features(tw_context *context, tw_error *error) {
  for (size_t bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    const tw_verdict verdict = tw_guard_verdict(context, 1U << bit);
    if (verdict.kind != TW_VERDICT_FAILED) continue;
    const size_t length = strlen(error->message);
    (void)snprintf(error->message + length, sizeof error->message - length,
                   "; the feature %s failed its known-answer check: %s", tw_feature_name(1U << bit),
                   verdict.reason);
  }
}

static tw_status choose_with(tw_context *context, const tw_question *question, const tw_pins *pins,
                             const char *why, tw_choice **choice, tw_error *error) {
  for (;;) {
    const tw_profile profile = tw_guard_profile(context);
    const tw_request request = {.workload = &question->workload,
                                .profile = &profile,
                                .pins = pins,
                                .workspace_limit = question->workspace_limit};
    tw_ranking ranking;
    const tw_status selected = tw_select(&request, &ranking, error);
    // The selector allocates nothing: what it lacks is workspace.
    if (selected == TW_OUT_OF_MEMORY) return error->status = TW_INVALID_ARGUMENT;
    if (selected == TW_UNSUPPORTED) mention_failed_features(context, error);
    TW_TRY(selected);
    bool outdated = false;
    const tw_status status =
        try_ranking(context, question, &profile, &ranking, why, &outdated, choice, error);
    if (!outdated) return status;
  }
}

tw_status tw_choose(tw_context *context, const tw_question *question, tw_choice **choice,
                    tw_error *error) {
  tw_pins pins;
  TW_TRY(tw_config_parse(question->config, &pins, error));
  tw_pins tuned;
  pthread_mutex_lock(&context->lock);
  const size_t line = tw_tuning_find(&context->tuning, &question->workload, &pins, &tuned);
  pthread_mutex_unlock(&context->lock);

  tw_error cause;
  tw_status status = TW_UNSUPPORTED;
  if (line) status = choose_with(context, question, &tuned, "from the tuning file", choice, &cause);
  if (status != TW_OK && !is_final(question, status)) {
    if (line) {
      // A lack of scratch is no fault of the entry.
      tw_log(context, status == TW_INVALID_ARGUMENT ? TW_LOG_INFO : TW_LOG_WARNING,
             "%s: line %zu does not fit %ux%ux%u: %s", context->tuning_file, line,
             question->workload.m, question->workload.n, question->workload.k, cause.message);
    }
    status = choose_with(context, question, &pins, NULL, choice, &cause);
  }
  if (status != TW_OK && error) *error = cause;
  return status;
}
