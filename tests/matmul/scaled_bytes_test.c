// Scaled fp8 and i8 stay on matrix tiles, which multiply the codes as they are.
#include <stdlib.h>

#include "base/numbers.h"
#include "known_answer.h"
#include "runtime/plan.h"
#include "sampling.h"
#include "select/select.h"
#include "slots/tile.h"
#include "unit.h"

// Across k and along it: none, a tensor, rows or columns, 1 x 128 and 128 x 128.
static const struct {
  tw_dtype dtype;
  uint32_t across, along;
} SCALINGS[] = {{0}, {TW_F32}, {TW_F32, 1}, {TW_F32, 1, 128}, {TW_F32, 128, 128}};
static const tw_dtype PAIRS[][2] = {{TW_I8, TW_I8}, {TW_E4M3, TW_E4M3}, {TW_E4M3, TW_E5M2}};

enum { KINDS = TW_COUNT(SCALINGS), SCALED_PAIRS = KINDS * KINDS - 1 };
enum { PROBLEMS = SCALED_PAIRS * TW_COUNT(PAIRS) };

static tw_problem problem_at(size_t nth, size_t m, size_t n, size_t k) {
  const size_t a = (nth % SCALED_PAIRS + 1) / KINDS;
  const size_t b = (nth % SCALED_PAIRS + 1) % KINDS;
  return (tw_problem){
      sizeof(tw_problem),
      m,
      n,
      k,
      .alpha = 1,
      .a.dtype = PAIRS[nth / SCALED_PAIRS][0],
      .b = {.layout = TW_COL_MAJOR, .dtype = PAIRS[nth / SCALED_PAIRS][1]},
      .c.dtype = TW_F32,
      .a_scaling = {{.dtype = SCALINGS[a].dtype},
                    .block_rows = SCALINGS[a].across,
                    SCALINGS[a].along},
      .b_scaling = {
          {.dtype = SCALINGS[b].dtype}, .block_rows = SCALINGS[b].along, SCALINGS[b].across}};
}

static void assert_multiplies_codes(const tw_kernel *kernel) {
  assert_true(tw_tile_is_matrix(kernel->tile.kind));
  assert_string_not_equal(kernel->scaling.fragment, "scaling/plainly");
  for (tw_side side = TW_LHS; side <= TW_RHS; side++)
    assert_int_equal(kernel->config.operands[side].stage_dtype,
                     kernel->signature.operands[side].dtype);
}

static void an_h100_keeps_them_on_matrix_tiles_in_every_layout(void **state) {
  (void)state;
  const tw_profile *profile = tw_profile_builtin("h100");
  for (size_t nth = 0; nth < 4 * (size_t)PROBLEMS; nth++) {
    tw_problem problem = problem_at(nth / 4, 4096, nth % 3 ? 4096 : 1000, 4096);
    problem.a.layout = nth % 2;
    problem.b.layout = nth / 2 % 2;
    tw_problem resolved;
    ASSERT_OK(tw_problem_resolve(&problem, &resolved, &failure));
    const tw_workload workload = tw_workload_of(&resolved);
    tw_ranking ranking;
    ASSERT_OK(tw_select_as_a_call(NULL, &workload, profile, &ranking, &failure));
    tw_kernel kernel;
    ASSERT_OK(tw_kernel_derive(&workload.signature, &ranking.candidates[0].config, profile, &kernel,
                               &failure));
    assert_multiplies_codes(&kernel);
    assert_false(kernel.config.emulate);
  }
}

static bool has_tensor_cores(const test_device *device) {
  return tw_context_check_feature(device->context, "mma-fp8", NULL) == TW_OK;
}

#define EMULATED "tile=mma,emulate=on,planes=1,stage_m=16,stage_n=16,pipeline=simple,stage_k=32"

static void assert_right_on_codes(const test_device *device, tw_problem problem) {
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
  assert_multiplies_codes(tw_plan_kernel(plan));
  problem.config = tw_plan_config(plan);
  ASSERT_MATMUL(device, problem);
  ASSERT_MATMUL(device, problem, .data = DATA_RANDOM);
  tw_plan_destroy(plan);
}

static void every_kind_of_scale_on_either_operand_is_right(void **state) {
  const bool is_native = has_tensor_cores(*state);
  size_t tried = 0;
  for (size_t nth = 0; nth < PROBLEMS; nth++) {
    // A full run has every pair of scalings for i8, and shares them between the pairs of fp8.
    if (!is_sampled(nth + 5, 23) || (nth >= SCALED_PAIRS && (nth + nth / SCALED_PAIRS) % 2))
      continue;
    tw_problem problem =
        is_native ? problem_at(nth, 1100, 700, 384) : problem_at(nth, 132, 148, 256);
    problem.config = is_native ? NULL
                     : nth % 4 ? EMULATED ",split_k=0"
                               : EMULATED ",split_k=2,swap=on";
    assert_right_on_codes(*state, problem);
    tried++;
  }
  assert_true(tried >= sampled_floor(2 * SCALED_PAIRS, 23));
}

static void a_pinned_matrix_tile_also_takes_scales_that_change_within_it(void **state) {
  for (size_t nth = 0; nth < TW_COUNT(PAIRS); nth++) {
    if (!is_sampled(nth, 3)) continue;
    tw_problem problem = problem_at(nth * SCALED_PAIRS + 2 * KINDS, 19, 21, 72);
    problem.b_scaling.block_rows = 8;
    problem.config = "tile=mma,planes=1,stage_m=16,stage_n=16,pipeline=simple,stage_k=32,split_k=0";
    ASSERT_MATMUL(*state, problem);
  }
}

// -128 * -128 * 131,072 is one more than i32 holds.
static void sums_of_codes_leave_i32_before_they_could_overflow(void **state) {
  if (getenv("TILEWRIGHT_ALLOW_LLVMPIPE")) skip();  // which ends so long a loop early
  const test_device *device = *state;
  tw_problem problem = problem_at(0, 1, 2, 131071);
  problem.config = "tile=mma,planes=1,stage_m=16,stage_n=16,pipeline=simple,stage_k=32,split_k=0";
  problem.a.ld = problem.b.ld = 131072;
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
  assert_int_equal(tw_plan_kernel(plan)->sum_dtype, TW_I32);
  for (; problem.k <= 131072; problem.k++) {
    host_case host = blank_case(problem);
    fill_case(&host, TW_ROLE_A, -128);
    fill_case(&host, TW_ROLE_B, -128);
    fill_case(&host, TW_ROLE_B_SCALES, 0.5);
    device_case run;
    ASSERT_OK(device_case_create(device, &host, &run, &failure));
    ASSERT_OK(tw_plan_run(plan, device->queue, &run.problem, 0, NULL, NULL, &failure));
    ASSERT_OK(device_case_verify(&run, &failure));
    device_case_release(&run);
    host_case_release(&host);
  }
  tw_plan_destroy(plan);
}

static void bytes_stay_bytes_in_the_stage_of_a_16_bit_tile(void **state) {
  static const tw_dtype WEIGHTS[] = {TW_I8, TW_E4M3, TW_E5M2, TW_U8};
  const test_device *device = *state;
  for (size_t nth = 0; nth < 2 * TW_COUNT(WEIGHTS); nth++) {
    if (!is_sampled(nth, 8)) continue;
    const tw_problem problem = {
        sizeof problem,
        19,
        45,
        160,
        .alpha = 1,
        .dtype = nth % 3 ? TW_BF16 : TW_F16,
        .b = {.layout = TW_COL_MAJOR, .dtype = WEIGHTS[nth / 2]},
        .c.dtype = TW_F32,
        .b_scaling = {{.dtype = TW_F32}, .block_rows = nth % 2 ? 32 : 0, 1},
        .config =
            "tile=mma,planes=1,stage_m=16,stage_n=16,stage_k=64,swap=off,split_k=0,"
            "rhs.loader=async-partial-strided,rhs.pack=off"};
    tw_plan *plan = NULL;
    ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
    assert_int_equal(tw_element_bytes(tw_plan_kernel(plan)->operands[TW_RHS].stage.dtype), 1);
    tw_plan_destroy(plan);
    ASSERT_MATMUL(device, problem);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_h100_keeps_them_on_matrix_tiles_in_every_layout),
      cmocka_unit_test(every_kind_of_scale_on_either_operand_is_right),
      cmocka_unit_test(a_pinned_matrix_tile_also_takes_scales_that_change_within_it),
      cmocka_unit_test(sums_of_codes_leave_i32_before_they_could_overflow),
      cmocka_unit_test(bytes_stay_bytes_in_the_stage_of_a_16_bit_tile),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
