// Complex products, through the real kernels.
#include "base/numbers.h"
#include "complex_case.h"
#include "sampling.h"
#include "unit.h"

#define REGISTERS "tile=register,plane_dim=8,stage_m=16,stage_n=16,stage_k=8,"
#define MATRIX "tile=mma,stage_m=16,stage_n=16,stage_k=16,pipeline=simple,"
#define COMPLEX_SCALARS .alpha = 2, .alpha_imaginary = -1, .beta_imaginary = 3

// The bits of `layouts` are A's, B's and C's.
static complex_case case_of(tw_problem problem, size_t layouts) {
  if (!problem.dtype) problem.dtype = TW_C64;
  if (!problem.m) problem.m = 37, problem.n = 45, problem.k = 27;
  problem.a.layout = layouts & 1;
  problem.b.layout = layouts >> 1 & 1;
  problem.c.layout = layouts >> 2 & 1;
  return (complex_case){problem, .gap = 1};
}

static void run_conjugations(const test_device *device, complex_case spec) {
  if (spec.problem.dtype == TW_C128 && !test_device_has_f64(device)) return;
  for (uint32_t signs = 0; signs < 4; signs++) {
    spec.problem.conjugate_a = signs & 1;
    spec.problem.conjugate_b = signs & 2;
    tw_error error;
    if (run_complex_case(device, &spec, &error) == TW_OK) continue;
    fail_msg("%s, layouts %d%d%d, signs %u: %s", spec.problem.config ? spec.problem.config : "",
             spec.problem.a.layout, spec.problem.b.layout, spec.problem.c.layout, signs,
             error.message);
  }
}

static void every_layout_and_conjugation_is_right(void **state) {
  for (size_t layouts = 0; layouts < 8; layouts++) {
    const tw_problem problem = {.alpha = 2, .beta = -1, .dtype = layouts % 3 ? TW_C64 : TW_C128};
    if (is_sampled(layouts, 3)) run_conjugations(*state, case_of(problem, layouts));
  }
}

static void every_kind_of_kernel_takes_complex_operands(void **state) {
  static const tw_problem KINDS[] = {
      {.alpha = 1, .config = REGISTERS "planes=2,split_k=3"},
      {COMPLEX_SCALARS, .config = REGISTERS "planes=2,pack=on", .bias_axis = TW_BIAS_PER_ROW},
      {.alpha = 1, .config = REGISTERS "swap=on,vector_size=1", .bias_axis = TW_BIAS_PER_COL},
      {.alpha = 1, .beta = 1, .config = "tile=vecmat,plane_dim=8"},
      {COMPLEX_SCALARS, .config = MATRIX "split_k=2", .dtype = TW_C128},
      {.alpha = 1, .config = MATRIX "split_k=0", .precision = TW_PRECISION_TF32X3},
      {.alpha = 1, .config = "pipeline=naive"},
      {.alpha = 1, .config = "tile=simd,loader=sync-full-strided"},
      {.alpha = 1, .config = MATRIX "loader=async-full-strided,pack=off", .dtype = TW_C128},
      {.alpha = 1, .config = REGISTERS "loader=async-full-cyclic,pack=off"},
  };
  for (size_t nth = 0; nth < 2 * TW_COUNT(KINDS); nth++) {
    const size_t kind = nth / 2;
    const size_t layouts = (nth % 2 ? kind % 4 ^ 3 : kind % 4) + (nth % 2 && kind != 2 ? 4 : 0);
    if (is_sampled(nth, 7)) run_conjugations(*state, case_of(KINDS[kind], layouts));
  }
}

static void vectors_and_empty_sums_are_right(void **state) {
  static const size_t SHAPES[][3] = {{1, 300, 70}, {300, 1, 70}, {1, 1, 1}, {5, 3, 0}};
  for (size_t nth = 0; nth < 2 * TW_COUNT(SHAPES); nth++) {
    const size_t *shape = SHAPES[nth / 2];
    const tw_problem problem = {.m = shape[0], .n = shape[1], .k = shape[2], .alpha = 1, .beta = 2};
    if (is_sampled(nth, 8)) run_conjugations(*state, case_of(problem, nth % 2 ? 6 : 0));
  }
}

// What a scalar of 0 leaves unread is NaN.
static void scalars_may_be_complex_or_zero(void **state) {
  static const double SCALARS[][4] = {{2, -1, 1, 3}, {0, 1, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, -1}};
  for (size_t nth = 0; nth < TW_COUNT(SCALARS); nth++) {
    const tw_problem problem = {.alpha = SCALARS[nth][0],
                                .alpha_imaginary = SCALARS[nth][1],
                                .beta = SCALARS[nth][2],
                                .beta_imaginary = SCALARS[nth][3],
                                .bias_axis = TW_BIAS_PER_COL,
                                .batch_rank = 1,
                                .batch = {2}};
    run_conjugations(*state, case_of(problem, 5));
  }
}

static void groups_and_arrays_of_scalars_work(void **state) {
  static const int32_t ENDS[] = {3, 3, 34};
  for (size_t nth = 0; nth < 4; nth++) {
    complex_case spec =
        case_of((tw_problem){.alpha = -1, .batch_rank = 1, .batch = {3}}, 5 * (nth % 2));
    if (nth < 2) spec.ends = ENDS;
    spec.has_own_scalars = nth >= 2;
    if (is_sampled(nth + 1, 2)) run_conjugations(*state, spec);
  }
}

static void a_plan_takes_other_scalars(void **state) {
  const test_device *device = *state;
  const tw_dtype dtype = test_device_has_f64(device) ? TW_C128 : TW_C64;
  const tw_problem problems[] = {{.alpha = 2, .dtype = dtype}, {COMPLEX_SCALARS, .dtype = dtype}};
  for (size_t planned = 0; planned < 2; planned++) {
    tw_problem problem = case_of(problems[planned], 0).problem;
    problem.struct_size = sizeof problem;
    complex_case spec = case_of(problems[!planned], 0);
    ASSERT_OK(tw_plan_create(device->context, &problem, &spec.plan, &failure));
    run_conjugations(device, spec);
    tw_plan_destroy(spec.plan);
  }
}

static void a_pack_in_panels_is_right(void **state) {
  const test_device *device = *state;
  for (size_t layouts = 1; layouts < 8; layouts += 5) {
    complex_case spec = case_of((tw_problem){.m = 150,
                                             .n = 140,
                                             .k = 30,
                                             COMPLEX_SCALARS,
                                             .bias_axis = TW_BIAS_PER_ROW,
                                             .config = REGISTERS "planes=2,split_k=0,pack=on"},
                                layouts);
    spec.problem.workspace = clCreateBuffer(device->opencl, 0, 40 << 10, NULL, NULL);
    if (is_sampled(layouts - 1, 2)) run_conjugations(device, spec);
    clReleaseMemObject(spec.problem.workspace);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_layout_and_conjugation_is_right),
      cmocka_unit_test(every_kind_of_kernel_takes_complex_operands),
      cmocka_unit_test(vectors_and_empty_sums_are_right),
      cmocka_unit_test(scalars_may_be_complex_or_zero),
      cmocka_unit_test(groups_and_arrays_of_scalars_work),
      cmocka_unit_test(a_plan_takes_other_scalars),
      cmocka_unit_test(a_pack_in_panels_is_right),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
