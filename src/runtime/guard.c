#include "runtime/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "runtime/context.h"
#include "runtime/device_data.h"
#include "runtime/plan.h"
#include "runtime/probe.h"

enum { TRIAL_SECONDS = 20, TRIAL_SEED = 1 };

typedef struct trial {
  tw_problem problem;
  tw_workload workload;
  tw_kernel kernel;
} trial;

static uint32_t features_with(tw_context *context, tw_verdict_kind kind) {
  uint32_t features = 0;
  pthread_mutex_lock(&context->lock);
  for (size_t bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    if (context->verdicts[bit].kind == kind) features |= 1U << bit;
  }
  pthread_mutex_unlock(&context->lock);
  return features;
}

tw_profile tw_guard_profile(tw_context *context) {
  tw_profile profile = context->profile;
  tw_profile_drop_features(&profile, features_with(context, TW_VERDICT_FAILED));
  return profile;
}

tw_verdict tw_guard_verdict(tw_context *context, tw_feature feature) {
  pthread_mutex_lock(&context->lock);
  const tw_verdict verdict = context->verdicts[__builtin_ctz(feature)];
  pthread_mutex_unlock(&context->lock);
  return verdict;
}

static tw_status prepare(tw_context *context, tw_feature feature, trial *prepared,
                         tw_error *error) {
  const tw_feature_trial *recipe = tw_feature_trial_of(feature);
  const tw_problem problem = {.struct_size = sizeof problem,
                              .m = recipe->m,
                              .n = recipe->n,
                              .k = recipe->k,
                              .alpha = 1,
                              .dtype = recipe->dtype,
                              .b.layout = TW_COL_MAJOR};
  prepared->problem = problem;
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(&problem, &resolved, error));
  prepared->workload = tw_workload_of(&resolved);
  tw_pins pins;
  TW_TRY(tw_config_parse(recipe->config, &pins, error));
  tw_profile profile = tw_guard_profile(context);
  tw_profile_drop_features(&profile, ~(2U * feature - 1));
  const tw_request request = {.workload = &prepared->workload,
                              .profile = &profile,
                              .pins = &pins,
                              .workspace_limit = TW_POOL_BYTES};
  tw_ranking ranking;
  TW_TRY(tw_select(&request, &ranking, error));
  for (size_t nth = 0; nth < ranking.count; nth++) {
    TW_TRY(tw_kernel_derive(&prepared->workload.signature, &ranking.candidates[nth].config,
                            &profile, &prepared->kernel, error));
    if (prepared->kernel.features & feature) return TW_OK;
  }
  return TW_FAIL(error, TW_UNSUPPORTED, "no kernel with %s puts it to the test", recipe->config);
}

static tw_status run(const tw_context *context, const trial *prepared, tw_sandbox *sandbox,
                     tw_error *error) {
  if (!sandbox->context) TW_TRY(tw_sandbox_open(context, TW_BOUNDED_WAITS_OPTION, sandbox, error));
  tw_host_data host;
  TW_TRY(tw_host_data_create(&prepared->problem, TW_FILL_SMALL_INTEGERS, TRIAL_SEED, &host, error));
  tw_plan *plan = NULL;
  tw_device_data data = {0};
  tw_status status =
      tw_plan_of_kernel(sandbox->context, &prepared->workload, &prepared->kernel, &plan, error);
  if (status == TW_OK) status = tw_device_data_create(sandbox->queue, &host, &data, error);
  if (status == TW_OK) {
    double relative_error = 0;
    data.timeout_seconds = TRIAL_SECONDS;
    status = tw_device_data_check(&data, plan, SIZE_MAX, &relative_error, error);
  }
  if (data.timed_out) {
    // Releasing anything that a hung kernel uses could hang too, so it is left behind.
    *sandbox = (tw_sandbox){0};
  } else {
    tw_device_data_release(&data);
    tw_plan_destroy(plan);
    if (status != TW_OK) tw_sandbox_close(sandbox);  // a fault may have spoilt it
  }
  tw_host_data_release(&host);
  return status;
}

static tw_verdict failure(const char *reason) {
  tw_verdict verdict = {.kind = TW_VERDICT_FAILED};
  (void)snprintf(verdict.reason, sizeof verdict.reason, "%.*s", (int)sizeof verdict.reason - 1,
                 reason);
  return verdict;
}

// A note in the disk cache is empty for a pass, and else holds the reason.
static tw_verdict recall_or_run(const tw_context *context, tw_feature feature,
                                const trial *prepared, tw_sandbox *sandbox) {
  tw_error error;
  tw_source source;
  if (tw_source_generate(&prepared->kernel, NULL, &source, &error) != TW_OK) {
    return failure(error.message);
  }
  tw_key key = tw_key_add_text(tw_source_key(context, &source), tw_feature_name(feature));
  key = tw_key_add(key, &prepared->workload, sizeof prepared->workload);
  free(source.text);
  tw_text note;
  if (tw_context_load_entry(context, key, &note)) {
    tw_verdict verdict = note.length ? failure(note.data) : (tw_verdict){.kind = TW_VERDICT_PASSED};
    verdict.remembered = true;
    free(note.data);
    return verdict;
  }
  const tw_status status = run(context, prepared, sandbox, &error);
  const tw_verdict verdict =
      status == TW_OK ? (tw_verdict){.kind = TW_VERDICT_PASSED} : failure(error.message);
  // Any other failure, such as a lack of memory, may pass.
  if (status == TW_OK || status == TW_WRONG_RESULT || tw_is_refusal(status)) {
    tw_context_store_entry(context, key, verdict.reason, strlen(verdict.reason));
  }
  return verdict;
}

static void record(tw_context *context, tw_feature feature, const tw_verdict *verdict) {
  pthread_mutex_lock(&context->lock);
  context->verdicts[__builtin_ctz(feature)] = *verdict;
  pthread_mutex_unlock(&context->lock);
  const char *when = verdict->remembered ? "in an earlier process" : "just now";
  if (verdict->kind == TW_VERDICT_PASSED) {
    tw_log(context, TW_LOG_INFO, "the feature %s passed its known-answer check %s",
           tw_feature_name(feature), when);
  } else {
    tw_log(context, TW_LOG_WARNING,
           "the feature %s is not used, as it failed its known-answer check %s: %s",
           tw_feature_name(feature), when, verdict->reason);
  }
}

// Lowest first. A trial waits for those of the features that it leans on, so that a failure is
// blamed on the right one.
static void try_features(tw_context *context, uint32_t wanted) {
  tw_sandbox sandbox = {0};
  for (uint32_t untried = 0; (untried = features_with(context, TW_VERDICT_UNTRIED)) & wanted;) {
    const tw_feature feature = 1U << __builtin_ctz(untried & wanted);
    trial prepared;
    tw_error error;
    tw_verdict verdict;
    if (prepare(context, feature, &prepared, &error) != TW_OK) {
      verdict = failure(error.message);
    } else if (prepared.kernel.features & untried & (feature - 1)) {
      wanted |= prepared.kernel.features & (feature - 1);
      continue;
    } else {
      verdict = recall_or_run(context, feature, &prepared, &sandbox);
    }
    record(context, feature, &verdict);
  }
  tw_sandbox_close(&sandbox);
}

uint32_t tw_guard_verify(tw_context *context, uint32_t features) {
  if (features & features_with(context, TW_VERDICT_UNTRIED)) {
    pthread_mutex_lock(&context->trial_lock);
    try_features(context, features);
    pthread_mutex_unlock(&context->trial_lock);
  }
  return features & tw_guard_profile(context).features;
}
