// Every pairing of i8 and u8 is exact, with whole zero points too.
#include "base/numbers.h"
#include "base/random.h"
#include "known_answer.h"
#include "sampling.h"
#include "unit.h"

static double element(const host_case *host, tw_role role, size_t row, size_t col) {
  const tw_role zero_points = role == TW_ROLE_A ? TW_ROLE_A_ZERO_POINTS : TW_ROLE_B_ZERO_POINTS;
  return host_case_get(host, role, host->arrays[role].bytes, 0, row, col) -
         host_case_scaling(host, zero_points, 0, row, col, 0);
}

// Doubles hold these sums exactly.
static double exact_result(const void *user, size_t row, size_t col) {
  const host_case *host = user;
  const tw_problem *problem = &host->spec.problem;
  double sum = 0;
  for (size_t step = 0; step < problem->k; step++)
    sum += element(host, TW_ROLE_A, row, step) * element(host, TW_ROLE_B, step, col);
  const double c = host_case_get(host, TW_ROLE_C, host->arrays[TW_ROLE_C].bytes, 0, row, col);
  return problem->alpha * sum + problem->beta * c;
}

static void fill_between(host_case *host, tw_role role, int64_t lowest, int64_t highest) {
  const case_array *array = &host->arrays[role];
  uint64_t random = role;
  for (size_t at = 0; at < array->rows * array->cols; at++) {
    host_case_set(host, role, 0, at / array->cols, at % array->cols,
                  (double)tw_random_between(&random, lowest, highest));
  }
}

// Large codes of one sign take the sums far past f32's 24 bits.
static host_case large_sums(tw_problem problem) {
  problem.m = 5;
  problem.n = 19;
  problem.b.layout = TW_COL_MAJOR;
  problem.c.dtype = TW_I32;
  host_case host = blank_case(problem);
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_B; role++) {
    const bool is_unsigned = host.arrays[role].dtype == TW_U8;
    fill_between(&host, role, is_unsigned ? 200 : 100, is_unsigned ? 255 : 127);
  }
  fill_between(&host, TW_ROLE_C, -100000000, 100000000);
  fill_between(&host, TW_ROLE_A_ZERO_POINTS, 0, 30);
  fill_between(&host, TW_ROLE_B_ZERO_POINTS, 0, 30);
  return host;
}

static void assert_exact(const test_device *device, tw_problem problem) {
  host_case host = large_sums(problem);
  ASSERT_OK(expect_answers(device, &host, exact_result, &host, 0, &failure));
  host_case_release(&host);
}

static tw_problem pairing(size_t nth, size_t k) {
  return (tw_problem){.k = k,
                      .alpha = 1,
                      .a.dtype = nth % 2 ? TW_I8 : TW_U8,
                      .b.dtype = nth / 2 % 2 ? TW_U8 : TW_I8};
}

static void every_pairing_is_exact(void **state) {
  for (size_t nth = 0; nth < 4; nth++) {
    if (!is_sampled(nth, 4)) continue;
    tw_problem problem = pairing(nth, 4099);
    assert_exact(*state, problem);
    problem.alpha = -3;
    problem.beta = 7;
    assert_exact(*state, problem);
    problem.config = "split_k=3,swap=on";
    if (is_full_run()) assert_exact(*state, problem);
  }
}

static void whole_zero_points_of_any_type_keep_it_exact(void **state) {
  static const tw_dtype TYPES[] = {TW_F32, TW_U8, TW_I8, TW_I32, TW_F16, TW_BF16, TW_E4M3, TW_E5M2};
  static const uint32_t BLOCKS[][2] = {{1, 0}, {0, 0}, {1, 32}};
  for (size_t nth = 0; nth < TW_COUNT(TYPES); nth++) {
    if (!is_sampled(nth, 8)) continue;
    tw_problem problem = pairing(nth, 4128);
    const uint32_t *block = BLOCKS[nth % TW_COUNT(BLOCKS)];
    problem.a_scaling = (tw_scaling){{0}, {.dtype = TYPES[nth]}, block[0], block[1]};
    problem.b_scaling = (tw_scaling){{0}, {.dtype = TYPES[nth / 2]}, block[1], block[0]};
    assert_exact(*state, problem);
  }
}

static void the_deepest_sums_that_the_manual_promises_are_exact(void **state) {
  static const struct {
    size_t pairing, k;
    double a, b;
  } DEEPEST[] = {{0, 65793, 255, -128}, {2, 33025, 255, 255}};
  for (size_t nth = 0; nth < TW_COUNT(DEEPEST); nth++) {
    host_case host = large_sums(pairing(DEEPEST[nth].pairing, DEEPEST[nth].k));
    fill_case(&host, TW_ROLE_A, DEEPEST[nth].a);
    fill_case(&host, TW_ROLE_B, DEEPEST[nth].b);
    const double sum = (double)DEEPEST[nth].k * DEEPEST[nth].a * DEEPEST[nth].b;
    ASSERT_OK(expect_everywhere(*state, &host, sum, 0, &failure));
    host_case_release(&host);
  }
}

static void fractions_in_the_zero_points_or_alpha_still_count(void **state) {
  tw_problem problem = pairing(0, 64);
  problem.a_scaling = problem.b_scaling = (tw_scaling){.zero_points.dtype = TW_F32};
  problem.a_scaling.block_rows = problem.b_scaling.block_cols = 1;
  host_case host = large_sums(problem);
  fill_case(&host, TW_ROLE_A, 10);
  fill_case(&host, TW_ROLE_B, 3);
  fill_case(&host, TW_ROLE_B_ZERO_POINTS, 0);
  fill_case(&host, TW_ROLE_A_ZERO_POINTS, 0.5);
  ASSERT_OK(expect_everywhere(*state, &host, 64 * 9.5 * 3, 0, &failure));
  fill_case(&host, TW_ROLE_A_ZERO_POINTS, 1);
  host.spec.problem.alpha = 0.25;
  ASSERT_OK(expect_everywhere(*state, &host, 16 * 9 * 3, 0, &failure));
  host_case_release(&host);
}

static void deeper_sums_are_floats_and_do_not_wrap(void **state) {
  host_case host = large_sums(pairing(2, 40000));
  fill_case(&host, TW_ROLE_A, 255);
  fill_case(&host, TW_ROLE_B, 255);
  ASSERT_OK(expect_everywhere(*state, &host, INT32_MAX, 0, &failure));
  host_case_release(&host);
}

static void a_plan_follows_alpha_between_whole_and_not(void **state) {
  const test_device *device = *state;
  static const double ALPHAS[] = {1, 0.25};
  for (size_t nth = 0; nth < TW_COUNT(ALPHAS); nth++) {
    host_case host = large_sums(pairing(0, 1028));
    fill_case(&host, TW_ROLE_A, nth ? 16 : 255);
    fill_case(&host, TW_ROLE_B, 127);
    host.spec.problem.alpha = ALPHAS[nth];
    device_case run;
    ASSERT_OK(device_case_create(device, &host, &run, &failure));
    tw_problem planned = run.problem;
    planned.alpha = ALPHAS[1 - nth];
    tw_plan *plan = NULL;
    ASSERT_OK(tw_plan_create(device->context, &planned, &plan, &failure));
    ASSERT_OK(tw_plan_run(plan, device->queue, &run.problem, 0, NULL, NULL, &failure));
    ASSERT_OK(expect_output(&run, exact_result, &host, 0, &failure));
    tw_plan_destroy(plan);
    device_case_release(&run);
    host_case_release(&host);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_pairing_is_exact),
      cmocka_unit_test(whole_zero_points_of_any_type_keep_it_exact),
      cmocka_unit_test(the_deepest_sums_that_the_manual_promises_are_exact),
      cmocka_unit_test(fractions_in_the_zero_points_or_alpha_still_count),
      cmocka_unit_test(deeper_sums_are_floats_and_do_not_wrap),
      cmocka_unit_test(a_plan_follows_alpha_between_whole_and_not),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
