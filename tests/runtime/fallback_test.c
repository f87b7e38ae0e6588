// A kernel that the driver refuses, and a vendor feature that fails its known-answer check.
#include <stdlib.h>

#include "device/facts.h"
#include "fixture.h"
#include "runtime/context.h"
#include "runtime/measure.h"

static void a_refused_kernel_gives_way_to_the_next_unless_it_is_pinned(void **state) {
  (void)state;
  const tw_context_options options = {.portable_only = true};
  test_device willing = open_logged(options);
  tw_plan *first = plan_for(&willing, PLAIN.problem);
  matmul_case pinned = PLAIN;
  pinned.problem.config = tw_plan_config(first);
  atomic_long *const refusals[] = {&spy.failed_builds, &spy.failed_launches};
  const tw_status statuses[] = {TW_COMPILE_FAILED, TW_UNSUPPORTED};
  for (size_t nth = 0; nth < 2; nth++) {
    test_device device = open_logged(options);
    *refusals[nth] = 1;
    ASSERT_OK(run_case(&device, &PLAIN, &failure));
    assert_true(logged("warning: the driver refuses"));
    tw_plan *next = plan_for(&device, PLAIN.problem);
    assert_string_not_equal(tw_plan_config(next), tw_plan_config(first));
    const long builds = spy.builds;
    assert_int_equal(run_case(&device, &pinned, NULL), statuses[nth]);
    assert_int_equal(spy.builds, builds);
    tw_plan_destroy(next);
    test_device_close(&device);
  }
  tw_plan_destroy(first);
  test_device_close(&willing);
}

// The device, as if the probe had taken it for a built-in profile with just these features.
static test_device open_as(const char *name, uint32_t features, const char *cache_dir) {
  test_device device = open_logged((tw_context_options){.cache_dir = cache_dir});
  tw_context *context = device.context;
  context->driver.profile = *tw_profile_builtin(name);
  context->driver.profile.local_bytes = 32768;
  tw_profile_drop_features(&context->driver.profile, ~features);
  for (size_t bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    context->guard.verdicts[bit].kind =
        features >> bit & 1 ? TW_VERDICT_UNTRIED : TW_VERDICT_ABSENT;
  }
  return device;
}

static void a_feature_that_does_not_compile_leaves_the_call_to_the_next_best_path(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  spy.failed_builds = 1;
  for (int remembered = 0; remembered < 2; remembered++) {
    test_device device = open_as("rdna3", TW_FEATURE_SUB_GROUPS, directory);
    ASSERT_OK(
        run_case(&device,
                 &(matmul_case){{.m = 1, .n = 64, .k = 256, .alpha = 1, .b.layout = TW_COL_MAJOR},
                                .seed = 1},
                 &failure));
    assert_true(logged("warning: the feature sub-groups is not used"));
    const tw_verdict verdict = tw_guard_verdict(&device.context->guard, TW_FEATURE_SUB_GROUPS);
    assert_int_equal(verdict.kind, TW_VERDICT_FAILED);
    assert_int_equal(verdict.remembered, remembered);
    assert_non_null(strstr(verdict.reason, "does not compile"));
    matmul_case pinned = PLAIN;
    pinned.problem.config = "plane=sub-group";
    ASSERT_FAILS(run_case(&device, &pinned, &failure), TW_UNSUPPORTED, "failed its known-answer");
    test_device_close(&device);
  }
}

// Large local memory is the one vendor feature that a CPU really has.
static tw_verdict check_large_local(const char *directory) {
  const long handles = spy.opencl.live;
  atomic_long fault = atomic_exchange(&spy.opencl.fail_in, 0);
  test_device device = open_as("ada", TW_FEATURE_LARGE_LOCAL, directory);
  spy.opencl.fail_in = fault;
  const uint32_t usable = tw_guard_verify(&device.context->guard, TW_VENDOR_FEATURES);
  const tw_verdict verdict = tw_guard_verdict(&device.context->guard, TW_FEATURE_LARGE_LOCAL);
  assert_int_equal(usable, verdict.kind == TW_VERDICT_PASSED ? TW_FEATURE_LARGE_LOCAL : 0);
  const tw_profile profile = tw_guard_profile(&device.context->guard);
  assert_true((profile.large_local_bytes > profile.local_bytes) == (usable != 0));
  test_device_close(&device);
  assert_int_equal(spy.opencl.live, handles);
  return verdict;
}

static void a_wrong_answer_is_remembered_until_the_driver_changes(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  spy.spoilt_reads = 1;
  tw_verdict verdict = check_large_local(directory);
  assert_true(verdict.kind == TW_VERDICT_FAILED && !verdict.remembered && spy.spoilt_reads == 0);
  verdict = check_large_local(directory);
  assert_true(verdict.kind == TW_VERDICT_FAILED && verdict.remembered);
  spy.driver_version = "the next one";
  verdict = check_large_local(directory);
  spy.driver_version = NULL;
  assert_true(verdict.kind == TW_VERDICT_PASSED && !verdict.remembered);
}

static void a_pass_is_remembered_but_a_lack_of_memory_is_not(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  spy.opencl.fail_in = 2;
  assert_int_equal(check_large_local(directory).kind, TW_VERDICT_FAILED);
  tw_verdict verdict = check_large_local(directory);
  assert_true(verdict.kind == TW_VERDICT_PASSED && !verdict.remembered);
  const long builds = spy.builds;
  verdict = check_large_local(directory);
  assert_true(verdict.kind == TW_VERDICT_PASSED && verdict.remembered);
  assert_int_equal(spy.builds, builds);
}

static void a_check_gives_up_on_a_kernel_that_does_not_end(void **state) {
  (void)state;
  test_device device = open_logged((tw_context_options){0});
  tw_plan *plan = plan_for(&device, PLAIN.problem);
  tw_problem problem = PLAIN.problem;
  problem.struct_size = sizeof problem;
  tw_host_data host;
  tw_device_data data;
  ASSERT_OK(tw_host_data_create(&problem, TW_FILL_SMALL_INTEGERS, 1, &host, &failure));
  ASSERT_OK(tw_device_data_create(device.queue, &host, &data, &failure));
  data.timeout_seconds = 0.01;
  double relative_error = 0;
  spy.events_stay_running = true;
  ASSERT_FAILS(tw_measure_error(&data, plan, 1, &relative_error, &failure), TW_OPENCL_FAILED,
               "does not end within 0.01 s");
  spy.events_stay_running = false;
  assert_true(data.timed_out);
  clFinish(device.queue);
  tw_device_data_release(&data);
  tw_host_data_release(&host);
  tw_plan_destroy(plan);
  test_device_close(&device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_refused_kernel_gives_way_to_the_next_unless_it_is_pinned),
      SCRATCH_TEST(a_feature_that_does_not_compile_leaves_the_call_to_the_next_best_path),
      SCRATCH_TEST(a_wrong_answer_is_remembered_until_the_driver_changes),
      SCRATCH_TEST(a_pass_is_remembered_but_a_lack_of_memory_is_not),
      cmocka_unit_test(a_check_gives_up_on_a_kernel_that_does_not_end),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
