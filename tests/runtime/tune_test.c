#include <stdio.h>
#include <stdlib.h>

#include <tilewright/tune.h>

#include "base/numbers.h"
#include "fixture.h"
#include "platform/files.h"
#include "platform/system.h"
#include "runtime/context.h"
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

  ASSERT_FAILS(tw_tune(device.context, &problem,
                       &(tw_tune_options){sizeof options, .budget_seconds = -1}, NULL, &failure),
               TW_INVALID_ARGUMENT, "budget_seconds is -1");
  problem.k = 0;
  ASSERT_FAILS(tw_tune(device.context, &problem, NULL, NULL, &failure), TW_INVALID_ARGUMENT,
               "nothing to tune");
  test_device_close(&device);
}

static bool spoil_the_file(void *path, const tw_tune_report *so_far) {
  (void)so_far;
  scratch_write(path, "Dear diary", 10);
  return false;
}

static void a_file_that_cannot_be_used_fails_the_tuner_as_early_as_it_can(void **state) {
  (void)state;
  static char too_long[2 * TW_PATH_BYTES];
  memset(too_long, 'n', sizeof too_long - 1);
  const char *diary = scratch_path("diary");
  const tw_tune_options options = {sizeof options, 1e6, spoil_the_file, (void *)diary};
  const tw_problem problem = plain_problem();
  const char *const paths[] = {diary, diary, scratch_path("diary/tuning.txt"), too_long};
  for (size_t nth = 0; nth < TW_COUNT(paths); nth++) {
    test_device device = open_tuned(paths[nth]);
    tw_tune_report report = {.struct_size = sizeof report};
    ASSERT_FAILS(tw_tune(device.context, &problem, &options, &report, &failure), TW_IO_FAILED,
                 paths[nth] == too_long ? "too long" : "diary");
    assert_false(report.saved);
    assert_int_equal(report.timed, nth == 0);  // which found the file still usable
    test_device_close(&device);
  }
}

static bool warns_of_a_missing_file(const char *path) {
  tw_context_options options = logging((tw_context_options){.tuning_file = path});
  options.no_tuning_file = false;
  test_device device;
  ASSERT_OK(test_device_open(&device, &options, &failure));
  test_device_close(&device);
  return logged("warning: the tuning file") && logged("does not exist");
}

static void a_missing_file_gets_a_warning_if_it_was_named(void **state) {
  (void)state;
  const char *path = scratch_path("tunning.txt");
  assert_true(warns_of_a_missing_file(path));
  tw_environment_set("TILEWRIGHT_TUNING_FILE", path);
  assert_true(warns_of_a_missing_file(NULL));
  tw_environment_set("TILEWRIGHT_TUNING_FILE", NULL);
  tw_environment_set("XDG_CONFIG_HOME", scratch_path("config"));
  assert_false(warns_of_a_missing_file(NULL));
  scratch_write(path, "", 0);
  assert_false(warns_of_a_missing_file(path));
}

static void an_entry_that_does_not_fit_is_reported_and_passed_over(void **state) {
  (void)state;
  test_device device = open_with_tuning("40x48x32 | tile=register,tile_m=7,stage_m=8\noops\n");
  assert_true(logged("tuning.txt: line 3: "));
  assert_string_equal(tuned_config(&device, PLAIN.problem), "");
  assert_true(logged("line 2 does not fit 40x48x32"));
  test_device_close(&device);
}

static void an_entry_that_the_first_version_stored_serves_a_call(void **state) {
  (void)state;
  test_device device = open_tuned("tests/cache/stored/tuning.txt");
  tw_profile *stored = NULL;
  ASSERT_OK(tw_profile_open("tests/cache/stored/cpu.profile", &stored, &failure));
  tw_profile *own = &device.context->driver.profile;
  const bool fits = own->is_cpu;
  memcpy(own->name, stored->name, sizeof own->name);
  tw_profile_destroy(stored);
  tw_context_load_tuning(device.context);
  if (fits) assert_non_null(strstr(tuned_config(&device, PLAIN.problem), "tile_k=128"));
  test_device_close(&device);
  if (!fits) skip();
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
      SCRATCH_TEST(a_file_that_cannot_be_used_fails_the_tuner_as_early_as_it_can),
      SCRATCH_TEST(a_missing_file_gets_a_warning_if_it_was_named),
      SCRATCH_TEST(an_entry_that_does_not_fit_is_reported_and_passed_over),
      cmocka_unit_test(an_entry_that_the_first_version_stored_serves_a_call),
      SCRATCH_TEST(an_entry_yields_to_pinned_keys),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
