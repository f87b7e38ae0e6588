#include <stdio.h>

#include <tilewright/tune.h>

#include "fixture.h"

#include "runtime/plan.h"

static test_device open_tuned(const char *path) {
  return open_logged((tw_context_options){.tuning_file = path, .portable_only = true});
}

static tw_problem plain_problem(void) {
  tw_problem problem = PLAIN.problem;
  problem.struct_size = sizeof problem;
  return problem;
}

// The config that the problem gets, which must give the right result; "" if it is not a tuned one.
static const char *tuned_config(const test_device *device, tw_problem problem) {
  static char config[TW_TUNE_CONFIG_CAPACITY];
  ASSERT_OK(run_case(device, &(matmul_case){.problem = problem}, &failure));
  problem.struct_size = sizeof problem;
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
  const bool tuned = strstr(tw_plan_why(plan), "tuning file");
  (void)snprintf(config, sizeof config, "%s", tuned ? tw_plan_config(plan) : "");
  tw_plan_destroy(plan);
  return config;
}

// After the default, one config does not build, one does not launch, one is wrong and one is right.
static bool sabotage(void *user, const tw_tune_report *so_far) {
  atomic_long *const faults[] = {&spy.failed_builds, &spy.failed_launches, &spy.spoilt_reads};
  const uint32_t tried = so_far->timed + so_far->rejected;
  *(uint32_t *)user = tried;
  if (tried <= 3) *faults[tried - 1] = 1;
  return tried < 5;
}

static void the_tuner_outlives_bad_configs_and_keeps_the_best_when_stopped(void **state) {
  (void)state;
  const char *path = scratch_path("tuning.txt");
  test_device device = open_tuned(path);
  assert_string_equal(tuned_config(&device, PLAIN.problem), "");
  const tw_problem problem = plain_problem();
  uint32_t reported = 0;
  const tw_tune_options options = {sizeof options, 1e6, sabotage, &reported};
  tw_tune_report report = {.struct_size = sizeof report};
  ASSERT_OK(tw_tune(device.context, &problem, &options, &report, &failure));
  assert_int_equal(reported, 5);
  assert_true(report.rejected >= 2 && report.timed >= 2 && report.saved);
  assert_true(logged("warning: the tuner rejects"));
  assert_true(0 < report.best_seconds && report.best_seconds <= report.default_seconds);
  assert_int_equal(stats_of(&device).misses, 1);  // it worked in a context of its own
  assert_string_equal(tuned_config(&device, PLAIN.problem), report.best_config);
  test_device_close(&device);

  device = open_tuned(path);
  assert_string_equal(tuned_config(&device, PLAIN.problem), report.best_config);
  assert_string_equal(tuned_config(&device, (tw_problem){.m = 33, .n = 36, .k = 28, .alpha = 1}),
                      report.best_config);
  test_device_close(&device);
}

static void with_no_time_the_tuner_still_measures_the_default(void **state) {
  (void)state;
  const tw_tune_options options = {sizeof options, .budget_seconds = 1e-9};
  tw_tune_report report = {.struct_size = sizeof report};
  tw_problem problem = plain_problem();
  test_device device = open_tuned(NULL);
  ASSERT_OK(tw_tune(device.context, &problem, &options, &report, &failure));
  assert_true(report.timed == 1 && !report.saved && report.best_seconds == report.default_seconds);
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device.context, &problem, &plan, &failure));
  assert_string_equal(report.best_config, tw_plan_config(plan));
  tw_plan_destroy(plan);
  test_device_close(&device);

  scratch_write(scratch_path("file"), "", 0);
  device = open_tuned(scratch_path("file/tuning.txt"));
  ASSERT_FAILS(tw_tune(device.context, &problem, &options, &report, &failure), TW_IO_FAILED,
               "file/tuning.txt");
  assert_true(report.timed == 1 && !report.saved);
  ASSERT_FAILS(tw_tune(device.context, &problem,
                       &(tw_tune_options){sizeof options, .budget_seconds = -1}, NULL, &failure),
               TW_INVALID_ARGUMENT, "budget_seconds is -1");
  problem.k = 0;
  ASSERT_FAILS(tw_tune(device.context, &problem, NULL, NULL, &failure), TW_INVALID_ARGUMENT,
               "nothing to tune");
  test_device_close(&device);
}

static void an_entry_that_does_not_fit_is_reported_and_passed_over(void **state) {
  (void)state;
  test_device device = open_with_tuning("40x48x32 | tile=register,tile_m=7,stage_m=8\noops\n");
  assert_true(logged("tuning.txt: line 3: "));
  assert_string_equal(tuned_config(&device, PLAIN.problem), "");
  assert_true(logged("line 2 does not fit 40x48x32"));
  test_device_close(&device);
}

static void an_entry_yields_to_pinned_keys(void **state) {
  (void)state;
  test_device device = open_with_tuning("40x48x512 | stage_k=32,split_k=4\n");
  tw_problem deep = SPLIT.problem;
  deep.config = NULL;
  assert_non_null(strstr(tuned_config(&device, deep), "split_k=4"));
  deep.config = "stage_k=32,split_k=2";
  assert_string_equal(tuned_config(&device, deep), "");
  test_device_close(&device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(the_tuner_outlives_bad_configs_and_keeps_the_best_when_stopped),
      SCRATCH_TEST(with_no_time_the_tuner_still_measures_the_default),
      SCRATCH_TEST(an_entry_that_does_not_fit_is_reported_and_passed_over),
      SCRATCH_TEST(an_entry_yields_to_pinned_keys),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
