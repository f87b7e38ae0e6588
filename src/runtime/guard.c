#include "runtime/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "device/facts.h"
#include "platform/compiler.h"
#include "runtime/build.h"
#include "runtime/device_data.h"
#include "runtime/sandbox.h"
#include "select/select.h"
#include "slots/tile.h"

enum { TRIAL_SECONDS = 20, TRIAL_SEED = 1 };

typedef struct trial {
  tw_problem problem;
  tw_workload workload;
  tw_kernel kernel;
} trial;

void tw_guard_init(tw_guard *guard, const tw_driver *driver) {
  *guard = (tw_guard){.driver = driver};
  tw_mutex_init(&guard->trial_lock);
  tw_mutex_init(&guard->lock);
  for (size_t bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    if (driver->profile.features & TW_VENDOR_FEATURES & (1U << bit)) {
      guard->verdicts[bit].kind = TW_VERDICT_UNTRIED;
    }
  }
}

void tw_guard_release(tw_guard *guard) {
  tw_mutex_release(&guard->trial_lock);
  tw_mutex_release(&guard->lock);
}

static uint32_t features_with(tw_guard *guard, tw_verdict_kind kind) {
  uint32_t features = 0;
  tw_mutex_lock(&guard->lock);
  for (size_t bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    if (guard->verdicts[bit].kind == kind) features |= 1U << bit;
  }
  tw_mutex_unlock(&guard->lock);
  return features;
}

tw_profile tw_guard_profile(tw_guard *guard) {
  tw_profile profile = guard->driver->profile;
  tw_profile_drop_features(&profile, features_with(guard, TW_VERDICT_FAILED));
  return profile;
}

tw_verdict tw_guard_verdict(tw_guard *guard, tw_feature feature) {
  tw_mutex_lock(&guard->lock);
  const tw_verdict verdict = guard->verdicts[tw_lowest_bit_place(feature)];
  tw_mutex_unlock(&guard->lock);
  return verdict;
}

static tw_status prepare(tw_guard *guard, tw_feature feature, trial *prepared, tw_error *error) {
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
  tw_profile profile = tw_guard_profile(guard);
  tw_profile_drop_features(&profile, ~(2U * feature - 1));
  memset(profile.costs, 0, sizeof profile.costs);  // a verdict in the cache outlasts a new fit
  const tw_request request = {.workload = &prepared->workload,
                              .profile = &profile,
                              .pins = &pins,
                              .workspace_limit = TW_POOL_BYTES};
  tw_ranking ranking;
  TW_TRY(tw_select(&request, &ranking, error));
  for (size_t nth = 0; nth < ranking.count; nth++) {
    TW_TRY(tw_kernel_derive(&prepared->workload.signature, &ranking.candidates[nth].config,
                            &profile, &prepared->kernel, error));
    prepared->kernel.sync.bounds_waits = true;
    if (prepared->kernel.features & feature) return TW_OK;
  }
  return TW_FAIL(error, TW_UNSUPPORTED, "no kernel with %s puts it to the test", recipe->config);
}

static tw_status build_in(const tw_sandbox *sandbox, const tw_driver *parent, const trial *prepared,
                          const tw_source *source, tw_executable *executable, tw_error *error) {
  const tw_context_options options = tw_sandbox_options(parent);
  tw_driver driver;
  TW_TRY(tw_driver_open(sandbox->opencl, parent->device, &options, &driver, error));
  const tw_status status =
      tw_executable_build(&driver, &prepared->kernel, source, executable, NULL, error);
  tw_driver_close(&driver);
  return status;
}

static tw_status run(const tw_driver *driver, const trial *prepared, const tw_source *source,
                     tw_sandbox *sandbox, tw_error *error) {
  if (!sandbox->opencl) TW_TRY(tw_sandbox_open(driver, sandbox, error));
  tw_host_data host;
  TW_TRY(tw_host_data_create(&prepared->problem, TW_FILL_SMALL_INTEGERS, TRIAL_SEED, &host, error));
  tw_executable executable = {0};
  tw_device_data data = {0};
  tw_status status = build_in(sandbox, driver, prepared, source, &executable, error);
  if (status == TW_OK) status = tw_device_data_create(sandbox->queue, &host, &data, error);
  if (status == TW_OK) {
    data.timeout_seconds = TRIAL_SECONDS;
    status = tw_device_data_try(&data, &prepared->kernel, &executable, error);
  }
  if (data.timed_out) {
    // Releasing anything that a hung kernel uses could hang too, so it is left behind.
    *sandbox = (tw_sandbox){0};
  } else {
    tw_device_data_release(&data);
    tw_executable_release(&executable);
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
static tw_verdict recall_or_run(const tw_driver *driver, tw_feature feature, const trial *prepared,
                                tw_sandbox *sandbox) {
  tw_error error;
  tw_source source;
  if (tw_source_generate(&prepared->kernel, NULL, &source, &error) != TW_OK) {
    return failure(error.message);
  }
  tw_key key = tw_key_add_text(tw_source_key(driver, &source), tw_feature_name(feature));
  key = tw_key_add(key, &prepared->workload, sizeof prepared->workload);
  tw_text note;
  if (tw_store_load(&driver->store, key, &note)) {
    tw_verdict verdict = note.length ? failure(note.data) : (tw_verdict){.kind = TW_VERDICT_PASSED};
    verdict.remembered = true;
    free(note.data);
    free(source.text);
    return verdict;
  }
  const tw_status status = run(driver, prepared, &source, sandbox, &error);
  free(source.text);
  const tw_verdict verdict =
      status == TW_OK ? (tw_verdict){.kind = TW_VERDICT_PASSED} : failure(error.message);
  // Any other failure, such as a lack of memory, may pass.
  if (status == TW_OK || tw_is_refusal(status)) {
    tw_store_save(&driver->store, key, verdict.reason, strlen(verdict.reason));
  }
  return verdict;
}

static void record(tw_guard *guard, tw_feature feature, const tw_verdict *verdict) {
  tw_mutex_lock(&guard->lock);
  guard->verdicts[tw_lowest_bit_place(feature)] = *verdict;
  tw_mutex_unlock(&guard->lock);
  const char *when = verdict->remembered ? "in an earlier process" : "just now";
  if (verdict->kind == TW_VERDICT_PASSED) {
    tw_log(&guard->driver->logger, TW_LOG_INFO, "the feature %s passed its known-answer check %s",
           tw_feature_name(feature), when);
  } else {
    tw_log(&guard->driver->logger, TW_LOG_WARNING,
           "the feature %s is not used, as it failed its known-answer check %s: %s",
           tw_feature_name(feature), when, verdict->reason);
  }
}

// Lowest first. A trial waits for those of the features that it leans on, so that a failure is
// blamed on the right one.
static void try_features(tw_guard *guard, uint32_t wanted) {
  tw_sandbox sandbox = {0};
  for (uint32_t untried = 0; (untried = features_with(guard, TW_VERDICT_UNTRIED)) & wanted;) {
    const tw_feature feature = 1U << tw_lowest_bit_place(untried & wanted);
    trial prepared;
    tw_error error;
    tw_verdict verdict;
    if (prepare(guard, feature, &prepared, &error) != TW_OK) {
      verdict = failure(error.message);
    } else if (prepared.kernel.features & untried & (feature - 1)) {
      wanted |= prepared.kernel.features & (feature - 1);
      continue;
    } else {
      verdict = recall_or_run(guard->driver, feature, &prepared, &sandbox);
    }
    record(guard, feature, &verdict);
  }
  tw_sandbox_close(&sandbox);
}

uint32_t tw_guard_verify(tw_guard *guard, uint32_t features) {
  if (features & features_with(guard, TW_VERDICT_UNTRIED)) {
    tw_mutex_lock(&guard->trial_lock);
    try_features(guard, features);
    tw_mutex_unlock(&guard->trial_lock);
  }
  return features & tw_guard_profile(guard).features;
}
