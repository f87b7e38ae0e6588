// What the selector chooses when nothing is pinned.
#include "base/numbers.h"
#include "generate/launch.h"
#include "select/select.h"
#include "unit.h"

static const char *const PROFILES[] = {"h100", "a100", "portable-gpu", "cpu", "cpu-avx512"};

static tw_kernel choose(const char *target, tw_problem problem, size_t workspace_limit,
                        tw_geometry *geometry) {
  static tw_ranking ranking;
  const tw_profile *profile = tw_profile_builtin(target);
  problem.struct_size = sizeof problem;
  problem.alpha = 1;
  tw_problem resolved;
  ASSERT_OK(tw_problem_resolve(&problem, &resolved, &failure));
  const tw_workload workload = tw_workload_of(&resolved);
  static const tw_pins NO_PINS;
  const tw_request request = {&workload, profile, &NO_PINS, workspace_limit, false};
  ASSERT_OK(tw_select(&request, &ranking, &failure));
  tw_kernel kernel;
  ASSERT_OK(tw_kernel_derive(&workload.signature, &ranking.candidates[0].config, profile, &kernel,
                             &failure));
  ASSERT_OK(tw_geometry_of(&kernel, &workload, geometry, &failure));
  return kernel;
}

// A program is a config, whatever its number of parts, and the alignments that it assumes.
static bool is_same_program(const tw_kernel *left, const tw_kernel *right) {
  tw_config config = left->config;
  if (config.split_k && right->config.split_k) config.split_k = right->config.split_k;
  return memcmp(&config, &right->config, sizeof config) == 0 &&
         left->operands[TW_LHS].alignment == right->operands[TW_LHS].alignment &&
         left->operands[TW_RHS].alignment == right->operands[TW_RHS].alignment &&
         left->writer.alignment == right->writer.alignment;
}

static void sweep_m(const char *target, tw_problem problem) {
  enum { MOST = 12 };
  tw_kernel programs[MOST];
  size_t count = 0;
  for (problem.m = 1; problem.m <= 4096; problem.m++) {
    tw_geometry geometry;
    const tw_kernel kernel = choose(target, problem, TW_POOL_BYTES, &geometry);
    size_t nth = 0;
    while (nth < count && !is_same_program(&programs[nth], &kernel)) nth++;
    if (nth == MOST) {
      fail_msg("%s, type %d, layouts %d and %d: m = %zu needs program %d", target, problem.dtype,
               problem.a.layout, problem.b.layout, problem.m, MOST + 1);
    } else if (nth == count) {
      programs[count++] = kernel;
    }
  }
}

static void a_sweep_over_m_needs_at_most_twelve_programs(void **state) {
  (void)state;
  for (size_t nth = 0; nth < TW_COUNT(PROFILES); nth++) {
    for (int kind = 0; kind < 16; kind++) {
      sweep_m(PROFILES[nth], (tw_problem){.n = kind & 8 ? 768 : 4096,
                                          .k = kind & 8 ? 3072 : 4096,
                                          .dtype = kind & 4 ? TW_F16 : TW_F32,
                                          .a.layout = (tw_layout)(kind >> 1 & 1),
                                          .b.layout = (tw_layout)(kind & 1)});
    }
  }
}

static void a_deep_k_is_split_within_the_workspace_at_hand(void **state) {
  (void)state;
  tw_geometry usual;
  tw_geometry deeper;
  tw_problem problem = {.m = 128, .n = 128, .k = 65536, .dtype = TW_F16};
  assert_true(choose("h100", problem, TW_POOL_BYTES, &usual).config.split_k > 1);
  problem.k *= 10;
  choose("h100", problem, TW_POOL_BYTES, &deeper);
  assert_in_range(deeper.workspace_bytes, 1, TW_POOL_BYTES);
  choose("h100", problem, 0, &deeper);
  assert_int_equal(deeper.workspace_bytes, 0);
  assert_int_equal(deeper.launch_count, 1);
}

static void each_kind_of_shape_gets_its_kind_of_kernel(void **state) {
  (void)state;
  tw_geometry geometry;
  const tw_problem square = {.m = 4096, .n = 4096, .k = 4096, .dtype = TW_F16};
  assert_int_equal(choose("h100", square, TW_POOL_BYTES, &geometry).config.tile, TW_TILE_WGMMA);
  assert_int_equal(choose("a100", square, TW_POOL_BYTES, &geometry).config.tile, TW_TILE_MMA);
  const tw_problem full_f32 = {.m = 4096, .n = 4096, .k = 4096};
  assert_int_equal(choose("h100", full_f32, TW_POOL_BYTES, &geometry).config.tile,
                   TW_TILE_REGISTER);
  const tw_problem one_column = {.m = 8192, .n = 1, .k = 8192};
  assert_int_equal(choose("h100", one_column, TW_POOL_BYTES, &geometry).config.tile,
                   TW_TILE_VECMAT);
  const tw_problem tiny = {
      .m = 8, .n = 8, .k = 8, .batch_rank = 1, .batch = {100000}, .c.batch_strides = {64}};
  assert_true(choose("h100", tiny, TW_POOL_BYTES, &geometry).config.teams > 1);
}

static void a_cpu_cuts_its_blocks_to_keep_every_core_busy(void **state) {
  (void)state;
  tw_geometry geometry;
  choose("cpu", (tw_problem){.m = 300, .n = 200, .k = 500}, TW_POOL_BYTES, &geometry);
  assert_true(geometry.jobs >= tw_profile_builtin("cpu")->compute_units);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sweep_over_m_needs_at_most_twelve_programs),
      cmocka_unit_test(a_deep_k_is_split_within_the_workspace_at_hand),
      cmocka_unit_test(each_kind_of_shape_gets_its_kind_of_kernel),
      cmocka_unit_test(a_cpu_cuts_its_blocks_to_keep_every_core_busy),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
