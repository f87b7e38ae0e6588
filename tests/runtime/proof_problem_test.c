// The problems of a proof suit every kernel that the selector offers, on every built-in profile.
#include "runtime/proof_problem.h"

#include "base/numbers.h"
#include "generate/launch.h"
#include "select/select.h"
#include "unit.h"

#define BY_COLUMN(type) .b = {.layout = TW_COL_MAJOR, .dtype = (type)}

static const tw_problem TYPES[] = {
    {.dtype = TW_F32, .precision = TW_PRECISION_TF32, .a.layout = TW_COL_MAJOR},
    {.dtype = TW_F64, .c = {.layout = TW_COL_MAJOR, .dtype = TW_F32}, .d.dtype = TW_F64},
    {.dtype = TW_F16, .bias_axis = TW_BIAS_PER_ROW, .activation = TW_GELU},
    {.dtype = TW_BF16, .a.offset = 1, .b.offset = 2, .c.offset = 4},
    {.dtype = TW_I8, BY_COLUMN(TW_I8)},
    {.dtype = TW_F16, BY_COLUMN(TW_Q6_K)},
    {.dtype = TW_F16, BY_COLUMN(TW_MXFP4)},
    {.dtype = TW_F16, .b.dtype = TW_I2, .b_scaling = {{.dtype = TW_F16}, {.dtype = TW_I8}, 96, 1}},
    {.dtype = TW_E4M3,
     BY_COLUMN(TW_E4M3),
     .a_scaling = {.scales.dtype = TW_F32, .block_rows = 100000, .block_cols = 3072},
     .b_scaling = {.scales.dtype = TW_F32, .block_rows = 128, .block_cols = 128}},
};

static const tw_pins NO_PINS;
static const size_t SHAPES[][3] = {{4096, 4096, 3072}, {1, 4096, 3072}, {64, 64, 98304}};

static tw_workload workload_of(tw_problem problem) {
  problem.struct_size = sizeof problem;
  tw_problem resolved;
  ASSERT_OK(tw_problem_resolve(&problem, &resolved, &failure));
  return tw_workload_of(&resolved);
}

static size_t with_consumers, with_packs;

static void assert_suits(const tw_kernel *kernel, tw_proof_kind kind) {
  tw_proof_problem proof;
  assert_true(tw_proof_problem_of(kernel, kind, &proof));
  const tw_workload workload = workload_of(proof.problem);
  ASSERT_OK(tw_kernel_accepts(kernel, &workload.signature, &failure));
  assert_true((uint64_t)workload.m * workload.n * workload.k * workload.batches < 50000000);
  tw_geometry geometry;
  ASSERT_OK(tw_geometry_of(&proof.kernel, &workload, &geometry, &failure));
  with_consumers += kernel->config.consumers > 1;
  with_packs += geometry.entries[0] == TW_ENTRY_PACK;
  if (kind == TW_PROOF_PLAIN) {
    assert_true(workload.k > kernel->config.stages * kernel->config.stage_k);
    assert_int_equal(geometry.parts, 1);
  } else {
    assert_true(workload.batches > 1 && geometry.whole_blocks > 0);
    assert_int_equal(geometry.parts > 1, kernel->config.split_k > 0);
    assert_true(kernel->config.consumers == 1 || (geometry.groups == 1 && geometry.jobs >= 4));
  }
}

static size_t check_ranking(const tw_workload *workload, const tw_profile *profile) {
  const tw_request request = {
      .workload = workload, .profile = profile, .pins = &NO_PINS, .workspace_limit = TW_POOL_BYTES};
  tw_ranking ranking;
  if (tw_select(&request, &ranking, NULL) != TW_OK) return 0;  // f64, on some
  for (size_t nth = 0; nth < ranking.count; nth++) {
    tw_kernel kernel;
    ASSERT_OK(tw_kernel_derive(&workload->signature, &ranking.candidates[nth].config, profile,
                               &kernel, &failure));
    for (tw_proof_kind kind = 0; kind < TW_PROOF_KIND_COUNT; kind++) assert_suits(&kernel, kind);
  }
  return ranking.count;
}

static void every_kernel_gets_small_problems_that_reach_its_code(void **state) {
  (void)state;
  size_t kernels = 0;
  for (size_t profile = 0; tw_profile_builtin_name(profile); profile++) {
    for (size_t nth = 0; nth < TW_COUNT(TYPES) * TW_COUNT(SHAPES); nth++) {
      tw_problem problem = TYPES[nth / TW_COUNT(SHAPES)];
      const size_t *shape = SHAPES[nth % TW_COUNT(SHAPES)];
      problem.m = shape[0];
      problem.n = shape[1];
      problem.k = shape[2];
      const tw_workload workload = workload_of(problem);
      kernels += check_ranking(&workload, tw_profile_builtin(tw_profile_builtin_name(profile)));
    }
  }
  assert_true(kernels > 500 && with_consumers > 10 && with_packs > 10);
}

static tw_kernel default_on_cpu(tw_problem problem) {
  const tw_workload workload = workload_of(problem);
  const tw_request request = {
      .workload = &workload, .profile = tw_profile_builtin("cpu"), .pins = &NO_PINS};
  tw_ranking ranking;
  ASSERT_OK(tw_select(&request, &ranking, &failure));
  tw_kernel kernel;
  ASSERT_OK(tw_kernel_derive(&workload.signature, &ranking.candidates[0].config, request.profile,
                             &kernel, &failure));
  return kernel;
}

static void an_aligned_problem_gets_a_ragged_proof_if_its_kernel_would_take_one(void **state) {
  (void)state;
  const tw_kernel kernel = default_on_cpu((tw_problem){.m = 512, .n = 512, .k = 512});
  tw_proof_problem proof;
  assert_true(tw_proof_problem_of(&kernel, TW_PROOF_PLAIN, &proof));
  const tw_problem *problem = &proof.problem;
  assert_true(problem->m > kernel.config.stage_m && problem->n > kernel.config.stage_n);
  assert_true(problem->m & problem->n & problem->k & problem->a.ld & 1);
}

static void scales_in_very_deep_blocks_leave_no_small_problem(void **state) {
  (void)state;
  enum { DEPTH = IS_64_BIT ? 1 << 30 : 1 << 28 };
  const tw_kernel kernel = default_on_cpu((tw_problem){
      .m = 1, .n = 1, .k = DEPTH, .a_scaling = {.scales.dtype = TW_F32, .block_cols = DEPTH / 2}});
  tw_proof_problem proof;
  assert_false(tw_proof_problem_of(&kernel, TW_PROOF_PLAIN, &proof));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_kernel_gets_small_problems_that_reach_its_code),
      cmocka_unit_test(an_aligned_problem_gets_a_ragged_proof_if_its_kernel_would_take_one),
      cmocka_unit_test(scales_in_very_deep_blocks_leave_no_small_problem),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
