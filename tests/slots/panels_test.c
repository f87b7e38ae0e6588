// A pack's scratch stays within its limit at any size, and its panels cover the call. Needs no
// device.
#include "base/numbers.h"
#include "base/random.h"
#include "problem/problem.h"
#include "select/cost.h"
#include "select/select.h"
#include "unit.h"

typedef struct chosen {
  tw_workload workload;
  tw_kernel kernel;
} chosen;

static chosen choose(const char *target, tw_problem problem) {
  problem.struct_size = sizeof problem;
  tw_problem resolved;
  ASSERT_OK(tw_problem_resolve(&problem, &resolved, &failure));
  chosen call = {tw_workload_of(&resolved)};
  const tw_profile *profile = tw_profile_builtin(target);
  tw_ranking ranking;
  ASSERT_OK(tw_select_as_a_call(problem.config, &call.workload, profile, &ranking, &failure));
  ASSERT_OK(tw_kernel_derive(&call.workload.signature, &ranking.candidates[0].config, profile,
                             &call.kernel, &failure));
  return call;
}

static tw_geometry geometry_within(const chosen *call, size_t limit) {
  tw_geometry geometry;
  ASSERT_OK(tw_geometry_within(&call->kernel, &call->workload, limit, &geometry, &failure));
  return geometry;
}

static void scratch_is_bounded_also_at_ten_times_the_usual_size(void **state) {
  (void)state;
  static const size_t SHAPES[][4] = {{4099, 4097, 4101, 1},
                                     {40990, 40970, 41010, 1},
                                     {409901, 4097, 4101, 1},
                                     {4099, 4097, 131001, 1},
                                     {1027, 1025, 1029, 960}};
  for (size_t nth = 0; nth < 4 * TW_COUNT(SHAPES); nth++) {
    const size_t *shape = SHAPES[nth / 4];
    if (!IS_64_BIT && shape[0] != 4099) continue;
    const tw_problem problem = {.m = shape[0],
                                .n = shape[1],
                                .k = shape[2],
                                .dtype = nth % 2 ? TW_F16 : TW_I8,
                                .a.batch_strides = {shape[0] * shape[2]},
                                .b.batch_strides = {shape[2] * shape[1]},
                                .c.batch_strides = {shape[0] * shape[1]},
                                .batch_rank = 1,
                                .batch = {shape[3]},
                                .config = nth / 2 % 2 ? "pack=on" : NULL};
    const chosen call = choose("h100", problem);
    const tw_geometry geometry = geometry_within(&call, TW_POOL_BYTES);
    assert_in_range(geometry.workspace_bytes, 0, TW_POOL_BYTES);
    if (problem.config) assert_int_equal(geometry.panels.count > 1, nth >= 4);
  }
}

static void only_an_output_that_the_cache_cannot_keep_streams(void **state) {
  (void)state;
  for (size_t batch = 1; batch <= 4; batch *= 4) {
    const tw_problem problem = {.m = 2048,
                                .n = 2048,
                                .k = 64,
                                .dtype = TW_F16,
                                .c.batch_strides = {(size_t)2048 * 2048},
                                .batch_rank = 1,
                                .batch = {batch},
                                .config = "tile=wgmma,writer=tma"};
    const chosen call = choose("h100", problem);
    assert_int_equal(geometry_within(&call, TW_POOL_BYTES).streams, batch > 1 ? TW_OUT_STREAMS : 0);
  }
}

static void only_a_deep_operand_that_one_block_reads_streams(void **state) {
  (void)state;
  static const struct {
    size_t m, k, batch;
    uint32_t streams;
  } CASES[] = {{64, 4096, 1, 1U << TW_RHS}, {65, 4096, 1, 0}, {64, 512, 1, 0}, {64, 4096, 3, 0}};
  for (size_t nth = 0; nth < TW_COUNT(CASES); nth++) {
    const tw_problem problem = {
        .m = CASES[nth].m,
        .n = 8192,
        .k = CASES[nth].k,
        .dtype = TW_F16,
        .a.batch_strides = {CASES[nth].m * CASES[nth].k},
        .c.batch_strides = {CASES[nth].m * 8192},
        .batch_rank = 1,
        .batch = {CASES[nth].batch},
        .config = "tile=wgmma,loader=async-partial-tma,stage_m=64,swap=off"};
    const chosen call = choose("h100", problem);
    assert_int_equal(geometry_within(&call, TW_POOL_BYTES).streams, CASES[nth].streams);
  }
}

static void assert_panels_cover_and_fit(const chosen *call, tw_geometry geometry) {
  const tw_kernel *kernel = &call->kernel;
  uint64_t covered = 0;
  for (uint64_t nth = 0; nth < geometry.panels.count; nth++) {
    tw_geometry_move(kernel, &call->workload, nth, &geometry);
    const tw_panel *panel = &geometry.panel;
    uint64_t elements = 1;
    for (tw_axis axis = 0; axis < TW_AXES; axis++) {
      assert_in_range(panel->first[axis] + panel->size[axis], 1, geometry.panels.whole[axis]);
      elements *= panel->size[axis];
    }
    covered += elements;
    const size_t ends[] = {geometry.packed_at[TW_RHS], geometry.workspace_bytes};
    for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
      const uint64_t bytes = tw_packed_bytes(kernel, &call->workload, side, panel->size);
      assert_true(geometry.packed_at[side] + bytes <= ends[side]);
      assert_int_equal(geometry.packed_at[side] % TW_WORKSPACE_ALIGNMENT, 0);
    }
    const uint64_t partials = geometry.jobs - geometry.whole_blocks;
    assert_true(partials * tw_partial_bytes(kernel) <= geometry.packed_at[TW_LHS]);
  }
  const tw_workload *workload = &call->workload;
  assert_int_equal(covered, (uint64_t)workload->m * workload->n * workload->batches);
}

// So the size that a refusal names is enough.
static void any_limit_from_the_least_up_gets_panels_that_fit(void **state) {
  (void)state;
  static const char *const CONFIGS[] = {"pack=on", "lhs.pack=on,split_k=4", "pack=on,split_k=7",
                                        "rhs.pack=on,swap=on"};
  uint64_t random = 1;
  size_t cut = 0;
  for (size_t nth = 0; nth < 200; nth++) {
    tw_problem problem = {.dtype = TW_F16, .batch_rank = 2, .config = CONFIGS[nth % 4]};
    problem.m = tw_random_between(&random, 1, 1500);
    problem.n = tw_random_between(&random, 1, 1500);
    problem.k = tw_random_between(&random, 1, 700);
    problem.batch[0] = problem.batch[1] = 1 + nth % 3;
    problem.a.batch_strides[nth / 4 % 2] = problem.m * problem.k;
    problem.c.batch_strides[1] = problem.m * problem.n;
    problem.c.batch_strides[0] = problem.m * problem.n * problem.batch[1];
    const chosen call = choose(nth % 5 ? "h100" : "cpu", problem);
    const size_t least = geometry_within(&call, 0).workspace_bytes;
    for (size_t limit = least; limit < 8 * least; limit += limit / 2) {
      const tw_geometry geometry = geometry_within(&call, limit);
      assert_in_range(geometry.workspace_bytes, 1, limit);
      assert_panels_cover_and_fit(&call, geometry);
      cut += geometry.panels.count > 1;
    }
  }
  assert_true(cut > 200);
}

static void a_matrix_that_a_batch_repeats_is_copied_once(void **state) {
  (void)state;
  const chosen call = choose("cpu", (tw_problem){.m = 64,
                                                 .n = 64,
                                                 .k = 64,
                                                 .batch_rank = 1,
                                                 .batch = {100},
                                                 .a.batch_strides = {4096},
                                                 .c.batch_strides = {4096},
                                                 .config = "pack=on,split_k=0"});
  assert_int_equal(geometry_within(&call, SIZE_MAX).workspace_bytes, 101 * 4096 * sizeof(float));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_an_output_that_the_cache_cannot_keep_streams),
      cmocka_unit_test(only_a_deep_operand_that_one_block_reads_streams),
      cmocka_unit_test(scratch_is_bounded_also_at_ten_times_the_usual_size),
      cmocka_unit_test(any_limit_from_the_least_up_gets_panels_that_fit),
      cmocka_unit_test(a_matrix_that_a_batch_repeats_is_copied_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
