// A driver that miscompiles on purpose. Vendor paths are off, so that a kernel is one cache entry.
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "fixture.h"
#include "platform/system.h"

static test_device open_portable(tw_context_options options) {
  options.portable_only = true;
  return open_logged(options);
}

static void a_wrong_kernel_gives_way_to_the_next_unless_it_is_pinned(void **state) {
  (void)state;
  test_device sound = open_portable((tw_context_options){0});
  tw_plan *first = plan_for(&sound, PLAIN.problem);
  matmul_case pinned = PLAIN;
  pinned.problem.config = tw_plan_config(first);

  const char *directory = scratch_path("cache");
  test_device device = open_portable((tw_context_options){.cache_dir = directory});
  spy.miscompiles = 1;
  ASSERT_FAILS(run_case(&device, &pinned, &failure), TW_WRONG_RESULT, "known-answer check");
  assert_true(logged("warning: the driver miscompiles"));
  assert_int_equal(entries_in(directory), 0);

  ASSERT_OK(run_case(&device, &PLAIN, &failure));
  tw_plan *next = plan_for(&device, PLAIN.problem);
  assert_string_not_equal(tw_plan_config(next), tw_plan_config(first));
  assert_int_equal(entries_in(directory), 1);
  pinned.problem.m++;
  ASSERT_FAILS(run_case(&device, &pinned, &failure), TW_WRONG_RESULT, "known-answer check");
  assert_int_equal(stats_of(&device).misses, 2);
  tw_plan_destroy(next);
  tw_plan_destroy(first);
  test_device_close(&device);
  test_device_close(&sound);
}

// The kernels that a new context launches to make a plan.
static long launches_to_plan(tw_context_options options, uint64_t compiles) {
  test_device device = open_portable(options);
  const long before = spy.launches;
  tw_plan_destroy(plan_for(&device, PLAIN.problem));
  assert_int_equal(stats_of(&device).misses, compiles);
  test_device_close(&device);
  return spy.launches - before;
}

static void only_a_proven_kernel_is_taken_from_the_cache_on_trust(void **state) {
  (void)state;
  const tw_context_options proving = {.cache_dir = scratch_path("cache")};
  const tw_context_options trusting = {.cache_dir = proving.cache_dir, .no_kernel_proof = true};
  const long empty_launches = launches_to_plan(trusting, 1);
  assert_in_range(empty_launches, 1, 2);  // with split-k, there is a second kernel
  assert_int_equal(launches_to_plan(trusting, 0), 0);
  assert_true(launches_to_plan(proving, 1) > empty_launches);
  assert_int_equal(launches_to_plan(proving, 0), 0);
}

// Whether a context made with these options gives a plan for a kernel whose results are spoilt.
static bool skips_proof(const tw_context_options *options) {
  test_device device;
  ASSERT_OK(test_device_open(&device, options, &failure));
  spy.spoilt_reads = 1;
  tw_problem problem = SMALL.problem;
  problem.struct_size = sizeof problem;
  tw_plan *plan = NULL;
  (void)tw_plan_create(device.context, &problem, &plan, NULL);
  tw_plan_destroy(plan);
  test_device_close(&device);
  return atomic_exchange(&spy.spoilt_reads, 0) == 1;
}

static void an_option_or_a_variable_turns_the_proof_off(void **state) {
  (void)state;
  tw_context_options options =
      logging((tw_context_options){.portable_only = true, .no_kernel_proof = true});
  assert_true(skips_proof(&options));
  options.struct_size = offsetof(tw_context_options, no_kernel_proof);  // as an older header has it
  assert_false(skips_proof(&options));
  tw_environment_set("TILEWRIGHT_NO_KERNEL_PROOF", "1");
  assert_true(skips_proof(&options));
  tw_environment_set("TILEWRIGHT_NO_KERNEL_PROOF", NULL);
}

static void spoil_the_last_element(void *bytes, size_t size) {
  ((float *)bytes)[size / sizeof(float) - 1] += 1;
}

static void spoil_the_gap(void *bytes, size_t size) {
  (void)size;
  *(float *)bytes = 0;
}

// As RDNA3's matrix units do, with integers of mixed sign.
static void blur_the_last_bits(void *bytes, size_t size) {
  for (float *value = bytes; value < (float *)bytes + size / sizeof(float); value++) {
    if (!isnan(*value)) *value += 2e-6F * (1 + fabsf(*value));
  }
}

static void the_least_fault_is_caught_but_a_rounding_error_is_none(void **state) {
  (void)state;
  const struct {
    const char *idle_kernel;
    void (*on_read)(void *bytes, size_t size);
    const char *complaint;
  } faults[] = {
      {.on_read = spoil_the_last_element, .complaint = "but should be"},
      {.on_read = spoil_the_gap, .complaint = "no part of the output"},
      {.idle_kernel = "reduce", .complaint = "but should be"},
      {.on_read = blur_the_last_bits},
  };
  test_device sound = open_portable((tw_context_options){0});
  tw_plan *plan = plan_for(&sound, SMALL.problem);
  tw_problem problem = SMALL.problem;
  problem.struct_size = sizeof problem;
  problem.config = tw_plan_config(plan);
  for (size_t nth = 0; nth < TW_COUNT(faults); nth++) {
    test_device device = open_portable((tw_context_options){0});
    spy.idle_kernel = faults[nth].idle_kernel;
    spy.on_read = faults[nth].on_read;
    tw_plan *proven = NULL;
    if (faults[nth].complaint) {
      ASSERT_FAILS(tw_plan_create(device.context, &problem, &proven, &failure), TW_WRONG_RESULT,
                   faults[nth].complaint);
    } else {
      ASSERT_OK(tw_plan_create(device.context, &problem, &proven, &failure));
    }
    spy.idle_kernel = NULL;
    spy.on_read = NULL;
    tw_plan_destroy(proven);
    test_device_close(&device);
  }
  tw_plan_destroy(plan);
  test_device_close(&sound);
}

static void refuse_from_now_on(void *bytes, size_t size) {
  (void)bytes;
  (void)size;
  spy.failed_builds = LONG_MAX;
}

static void some_pinned_keys_leave_the_other_configs_that_keep_them(void **state) {
  (void)state;
  matmul_case pinned = PLAIN;
  pinned.problem.config = "split_k=0";
  test_device device = open_portable((tw_context_options){0});
  spy.spoilt_reads = 1;
  ASSERT_OK(run_case(&device, &pinned, &failure));
  assert_true(logged("warning: the driver miscompiles"));
  test_device_close(&device);

  // The first is wrong, and the driver refuses all the rest.
  device = open_portable((tw_context_options){0});
  spy.spoilt_reads = 1;
  spy.on_read = refuse_from_now_on;
  ASSERT_FAILS(run_case(&device, &pinned, &failure), TW_WRONG_RESULT, "known-answer check");
  assert_true(logged("warning: the driver refuses"));
  spy.on_read = NULL;
  spy.failed_builds = 0;
  test_device_close(&device);
}

// Each of these changes the result for a good reason.
static void a_stage_that_rounds_and_an_epilogue_are_no_faults(void **state) {
  (void)state;
  test_device device = open_portable((tw_context_options){0});
  tw_plan_destroy(plan_for(
      &device,
      (tw_problem){
          .m = 16,
          .n = 16,
          .k = 256,
          .alpha = 1,
          .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q8_0},
          .c.dtype = TW_I8,
          .epilogue_source = "float epilogue(float value, uint row, uint col) { return 7; }",
          .config = "stage_m=16,stage_n=16,pipeline=simple,rhs.stage_dtype=e5m2"}));
  assert_false(logged("warning"));
  test_device_close(&device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_wrong_kernel_gives_way_to_the_next_unless_it_is_pinned),
      SCRATCH_TEST(only_a_proven_kernel_is_taken_from_the_cache_on_trust),
      cmocka_unit_test(an_option_or_a_variable_turns_the_proof_off),
      cmocka_unit_test(the_least_fault_is_caught_but_a_rounding_error_is_none),
      cmocka_unit_test(some_pinned_keys_leave_the_other_configs_that_keep_them),
      cmocka_unit_test(a_stage_that_rounds_and_an_epilogue_are_no_faults),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
