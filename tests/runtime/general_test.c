// The general kernel of each built-in profile, with no device.
#include "runtime/general.h"

#include <tilewright/dtype.h>

#include "base/numbers.h"
#include "device/facts.h"
#include "select/select.h"
#include "unit.h"

static tw_workload workload_of(tw_problem problem) {
  problem.struct_size = sizeof problem;
  tw_problem resolved;
  ASSERT_OK(tw_problem_resolve(&problem, &resolved, &failure));
  return tw_workload_of(&resolved);
}

static tw_criteria general_of(tw_problem problem, const tw_profile *profile) {
  return tw_general_criteria(&(tw_criteria){.workload = workload_of(problem)}, profile);
}

static void check_general_kernel(const tw_profile *profile, tw_problem problem) {
  static const size_t SHAPES[][3] = {
      {1, 1, 256}, {4096, 14336, IS_64_BIT ? 4096 : 1024}, {4, IS_64_BIT ? 100000 : 200, 130816}};
  static tw_ranking ranking;
  const tw_criteria general = general_of(problem, profile);
  if (tw_sum_dtype(&general.workload.signature) == TW_F64 && !(profile->features & TW_FEATURE_F64))
    return;
  tw_error error;
  if (tw_select_as_a_call(general.config.text, &general.workload, profile, &ranking, &error)) {
    fail_msg("%s, %s: %s", profile->name, tw_dtype_name(problem.b.dtype), error.message);
  }
  tw_kernel kernel;
  ASSERT_OK(tw_kernel_derive(&general.workload.signature, &ranking.candidates[0].config, profile,
                             &kernel, &failure));
  for (size_t nth = 0; nth < TW_COUNT(SHAPES); nth++) {
    const bool packs_n = tw_dtype_is_packed(problem.b.dtype) && problem.b.layout == TW_ROW_MAJOR;
    problem.m = SHAPES[nth][0];
    problem.n = SHAPES[nth][1] * (packs_n ? 4 : 1);
    problem.k = SHAPES[nth][2];
    const tw_dtype_info *type = tw_dtype_info_of(problem.b.dtype);
    problem.a.offset = problem.c.offset = nth;
    problem.b.offset = type->kind == TW_KIND_BLOCK && type->block_bytes % 2 == 0 ? 2 * nth : nth;
    const tw_criteria other = general_of(problem, profile);
    assert_memory_equal(&other.workload, &general.workload, sizeof other.workload);
    tw_workload workload = workload_of(problem);
    workload.signature.may_sum_codes = false;
    workload.signature.needs_pairs = kernel.signature.needs_pairs;
    ASSERT_OK(tw_kernel_accepts(&kernel, &workload.signature, &failure));
    tw_geometry geometry;
    ASSERT_OK(tw_geometry_of(&kernel, &workload, &geometry, &failure));
    assert_int_equal(geometry.workspace_bytes, 0);
  }
}

static void every_type_and_layout_has_one_that_takes_any_size_with_no_scratch(void **state) {
  (void)state;
  for (size_t nth = 0; tw_profile_builtin_name(nth); nth++) {
    tw_profile profile = *tw_profile_builtin(tw_profile_builtin_name(nth));
    tw_profile_drop_features(&profile, TW_VENDOR_FEATURES);
    for (tw_dtype dtype = TW_F32; (int)dtype < TW_DTYPE_COUNT; dtype++) {
      for (unsigned layouts = 0; layouts < 8 && dtype != TW_I32; layouts++) {
        const tw_problem problem = {
            .m = 64,
            .n = 64,
            .k = 512,
            .alpha = 1,
            .dtype = dtype <= TW_I8 || tw_dtype_is_complex(dtype) ? dtype : TW_F16,
            .a.layout = (tw_layout)(layouts & 1),
            .b = {.layout = (tw_layout)(layouts >> 1 & 1), .dtype = dtype},
            .c.layout = (tw_layout)(layouts >> 2)};
        if (!tw_dtype_has_scales(dtype) || problem.b.layout == TW_COL_MAJOR)
          check_general_kernel(&profile, problem);
      }
    }
    check_general_kernel(&profile, (tw_problem){.m = 64,
                                                .n = 64,
                                                .k = 512,
                                                .alpha = 1,
                                                .dtype = TW_F16,
                                                .b.dtype = TW_U4,
                                                .b_scaling = {.scales.dtype = TW_F16,
                                                              .zero_points.dtype = TW_F16,
                                                              .block_rows = 128,
                                                              .block_cols = 1},
                                                .activation = TW_GELU});
  }
}

static void neither_a_batch_nor_a_deep_k_needs_another(void **state) {
  (void)state;
  const tw_profile *profile = tw_profile_builtin("h100");
  tw_problem problem = {.m = 8, .n = 8, .k = 64, .alpha = 1, .dtype = TW_I8, .c.dtype = TW_F32};
  problem.b_scaling.scales.dtype = TW_F32;
  assert_true(workload_of(problem).signature.may_sum_codes);
  const tw_criteria first = general_of(problem, profile);
  problem.k = 1 << 20;
  problem.batch_rank = 1;
  problem.batch[0] = 5;
  problem.c.batch_strides[0] = 65;
  assert_false(workload_of(problem).signature.may_sum_codes);
  const tw_criteria later = general_of(problem, profile);
  assert_true(tw_criteria_equal(&first, &later));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_type_and_layout_has_one_that_takes_any_size_with_no_scratch),
      cmocka_unit_test(neither_a_batch_nor_a_deep_k_needs_another),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
