// tf32 and tf32x3 round their operands, and treat the extremes as f32 does.
#include <float.h>
#include <math.h>

#include "base/numbers.h"
#include "known_answer.h"
#include "sampling.h"
#include "unit.h"

static const uint32_t FAINT_NAN = 0x7F800001;

// A NaN among these stands for FAINT_NAN.
static const double PAIRS[][2] = {
    {FLT_MAX, FLT_MAX},
    {FLT_MAX, -FLT_MAX},
    {0x1.003p100, 0x1.001p100},
    {INFINITY, INFINITY},
    {INFINITY, -INFINITY},
    {INFINITY, 1},
    {INFINITY, 1 / 3.0F},
    {INFINITY, FLT_MAX},
    {INFINITY, 0},
    {FLT_MAX, 1 / 3.0F},
    {FLT_MAX, 1},
    {FLT_MAX, 0},
    {NAN, 1},
    {NAN, INFINITY},
    {1 / 3.0F, 1 / 7.0F},
};

// One product lies at the end of k, and the others are 0.
static host_case one_product(tw_problem problem, double a, double b) {
  problem.m = problem.n = problem.k = 72;
  problem.alpha = 1;
  host_case host = blank_case(problem);
  const double values[] = {a, b};
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_B; role++) {
    fill_case(&host, role, 0);
    for (size_t nth = 0; nth < 72; nth++)
      host_case_set(&host, role, 0, role == TW_ROLE_A ? nth : 71, role == TW_ROLE_A ? 71 : nth,
                    values[role]);
    float *all = (float *)host.arrays[role].bytes;
    for (size_t at = 0; at < host.arrays[role].size / sizeof *all; at++) {
      if (isnan(all[at])) memcpy(&all[at], &FAINT_NAN, sizeof FAINT_NAN);
    }
  }
  return host;
}

static void assert_product(const test_device *device, tw_problem problem, const double pair[2],
                           double right, double tolerance) {
  for (int first = 0; first < 2; first++) {
    host_case host = one_product(problem, pair[first], pair[!first]);
    tw_error error;
    const tw_status status = expect_everywhere(device, &host, right, tolerance, &error);
    host_case_release(&host);
    if (status != TW_OK) fail_msg("%g x %g: %s", pair[first], pair[!first], error.message);
  }
}

// Each layout of A and B on each tile that multiplies tf32. False past the last.
static bool problem_at(const test_device *device, tw_precision precision, size_t nth,
                       tw_problem *problem) {
  *problem = (tw_problem){.precision = precision,
                          .a.layout = nth / 2 % 2,
                          .b.layout = nth % 2,
                          .config = tile_config(device, nth / 4)};
  return strstr(problem->config, "tile=mma") || strstr(problem->config, "tile=wgmma");
}

static void assert_like_f32(const test_device *device, tw_precision precision, double tolerance) {
  tw_problem problem;
  size_t nth = 0;
  for (; problem_at(device, precision, nth, &problem); nth++) {
    for (size_t pair = 0; pair < TW_COUNT(PAIRS) && is_sampled(nth, 4); pair++)
      assert_product(device, problem, PAIRS[pair], (float)(PAIRS[pair][0] * PAIRS[pair][1]),
                     tolerance);
  }
  assert_true(nth >= 4);
}

static void tf32_treats_the_extremes_as_f32_does(void **state) {
  assert_like_f32(*state, TW_PRECISION_TF32, 0x1p-10);
}

static void tf32x3_treats_the_extremes_as_f32_does(void **state) {
  assert_like_f32(*state, TW_PRECISION_TF32X3, 0x1p-19);
}

// Just under a step of tf32, so that cutting it off loses the whole step.
static const double JUST_UNDER[2] = {1 + 0x1p-10 - 0x1p-23, 1};

static void tf32_rounds_its_operands_in_every_layout(void **state) {
  tw_problem problem;
  for (size_t nth = 0; problem_at(*state, TW_PRECISION_TF32, nth, &problem); nth++) {
    if (is_sampled(nth, 4)) assert_product(*state, problem, JUST_UNDER, 1 + 0x1p-10, 0);
  }
}

// A GPU's default for a large problem feeds its tiles in ways that small ones do not.
static void the_default_for_a_large_problem_rounds_too(void **state) {
  const test_device *device = *state;
  for (size_t nth = 0; nth < 4; nth++) {
    if (!is_sampled(nth, 4)) continue;
    tw_problem problem = {sizeof problem,
                          4096,
                          4096,
                          4096,
                          .alpha = 1,
                          .precision = TW_PRECISION_TF32,
                          .a.layout = nth / 2,
                          .b.layout = nth % 2};
    tw_plan *plan = NULL;
    ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
    problem.config = tw_plan_config(plan);
    assert_product(device, problem, JUST_UNDER, JUST_UNDER[0], 0x1p-22);
    tw_plan_destroy(plan);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(tf32_treats_the_extremes_as_f32_does),
      cmocka_unit_test(tf32x3_treats_the_extremes_as_f32_does),
      cmocka_unit_test(tf32_rounds_its_operands_in_every_layout),
      cmocka_unit_test(the_default_for_a_large_problem_rounds_too),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
