// What the selector chooses when nothing is pinned.
#include <stdlib.h>

#include <tilewright/dtype.h>
#include <tilewright/recipe.h>

#include "base/numbers.h"
#include "cache/key.h"
#include "generate/launch.h"
#include "generate/source.h"
#include "select/select.h"
#include "slots/tile.h"
#include "unit.h"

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
  ASSERT_OK(tw_kernel_derive(&ranking.signature, &ranking.candidates[0].config, profile, &kernel,
                             &failure));
  ASSERT_OK(tw_geometry_of(&kernel, &workload, geometry, &failure));
  return kernel;
}

// Whether the key had to be added.
static bool is_new(tw_key *seen, size_t *count, tw_key key) {
  for (size_t nth = 0; nth < *count; nth++) {
    if (tw_key_equal(seen[nth], key)) return false;
  }
  seen[(*count)++] = key;
  return true;
}

typedef struct {
  tw_key kernels[256], texts[256];
  size_t kernel_count, text_count;
} compiles;

// A context compiles each text once.
static void compile(const char *target, tw_problem problem, compiles *done) {
  tw_geometry geometry;
  tw_kernel kernel = choose(target, problem, TW_POOL_BYTES, &geometry);
  kernel.config.split_k = kernel.own.split_k = TW_MIN(kernel.own.split_k, 1);
  assert_true(done->kernel_count < TW_COUNT(done->kernels));
  if (!is_new(done->kernels, &done->kernel_count, tw_key_of(&kernel, sizeof kernel))) return;
  tw_source source;
  ASSERT_OK(tw_source_generate(&kernel, NULL, &source, &failure));
  is_new(done->texts, &done->text_count, tw_key_of(source.text, source.length));
  free(source.text);
}

static size_t texts_over_m(const char *target, tw_problem problem) {
  compiles done = {0};
  // Every small m, and then an odd step, which meets every alignment.
  for (problem.m = 1; problem.m <= 4096; problem.m += problem.m < 130 ? 1 : 31)
    compile(target, problem, &done);
  return done.text_count;
}

// Llama 3 8B's, with gapless scores. The four heads that share keys are a batch, or else more rows.
static size_t texts_of_attention(const char *target, bool prefills, bool folds) {
  enum { HEAD = 128, CACHE = 8192, SHARERS = 4 };
  compiles done = {0};
  for (size_t length = 1; length <= CACHE; length += length < 140 ? 1 : 61) {
    const size_t rows = (prefills ? length : 1) * (folds ? SHARERS : 1);
    const size_t inner = folds ? 1 : SHARERS;
    const tw_matrix heads = {.batch_strides = {inner * rows * HEAD, rows * HEAD}};
    const tw_matrix scores = {.batch_strides = {inner * rows * length, rows * length}};
    tw_problem problem = {.m = rows,
                          .n = length,
                          .k = HEAD,
                          .dtype = TW_F16,
                          .a = heads,
                          .c = scores,
                          .b = {.layout = TW_COL_MAJOR, .batch_strides = {(size_t)CACHE * HEAD}},
                          .batch_rank = 2,
                          .batch = {8, inner}};
    compile(target, problem, &done);
    problem.n = HEAD;
    problem.k = length;
    problem.a = scores;
    problem.b.layout = TW_ROW_MAJOR;
    problem.c = heads;
    compile(target, problem, &done);
  }
  return done.text_count;
}

static void attention_compiles_six_kernels_to_decode_and_eight_to_prefill(void **state) {
  (void)state;
  static const char *const TARGETS[] = {"h100", "a100", "portable-gpu", "cpu-avx512"};
  for (size_t form = 0; form < 4 * TW_COUNT(TARGETS); form++) {
    const bool prefills = form & 1;
    const size_t count = texts_of_attention(TARGETS[form / 4], prefills, form & 2);
    if (count > (prefills ? 8 : 6))
      fail_msg("%s, form %zu: %zu kernels", TARGETS[form / 4], form % 4, count);
  }
}

static void a_sweep_over_m_compiles_at_most_twelve_kernels(void **state) {
  (void)state;
  static const char *const TARGETS[] = {"h100", "portable-gpu", "cpu-avx512"};
  static const size_t WEIGHTS[][2] = {{4096, 4096}, {768, 3072}, {1000, 1000}};
  for (size_t nth = 0; nth < TW_COUNT(TARGETS); nth++) {
    for (size_t form = 0; form < 8 * TW_COUNT(WEIGHTS); form++) {
      const tw_problem problem = {.n = WEIGHTS[form / 8][0],
                                  .k = WEIGHTS[form / 8][1],
                                  .dtype = form & 4 ? TW_F16 : TW_F32,
                                  .a.layout = (tw_layout)(form >> 1 & 1),
                                  .b.layout = (tw_layout)(form & 1)};
      const size_t count = texts_over_m(TARGETS[nth], problem);
      if (count > 12) fail_msg("%s, form %zu: %zu kernels", TARGETS[nth], form, count);
    }
  }
}

// The selector remembers some choices, which must not change any other.
static void a_choice_does_not_depend_on_those_before_it(void **state) {
  (void)state;
  enum { PROBLEMS = 40 };
  tw_config first[PROBLEMS];
  for (size_t step = 0; step < 2ULL * PROBLEMS; step++) {
    const size_t nth = step < PROBLEMS ? step : 2 * PROBLEMS - 1 - step;
    const tw_problem problem = {.m = 8 + 56 * (nth % 5) * (nth % 5),
                                .n = 1024 + 640 * (nth / 10),
                                .k = 2048,
                                .dtype = nth / 5 % 2 ? TW_F16 : TW_F32};
    tw_geometry geometry;
    const tw_config config = choose("h100", problem, TW_POOL_BYTES, &geometry).config;
    if (step < PROBLEMS) first[nth] = config;
    assert_memory_equal(&first[nth], &config, sizeof config);
  }
}

static void no_default_needs_more_than_the_pool_however_deep_k_is(void **state) {
  (void)state;
  static const size_t SHAPES[][3] = {{4096, 4096, 4096},
                                     {1, 14336, 4096},
                                     {64, 4096, 14336},
                                     {128, 128, 65536},
                                     {400, 400, 210000}};
  size_t with_workspace = 0;
  for (size_t nth = 0; tw_profile_builtin_name(nth); nth++) {
    const tw_profile *profile = tw_profile_builtin(tw_profile_builtin_name(nth));
    for (size_t form = 0; form < 4 * TW_COUNT(SHAPES); form++) {
      const size_t *shape = SHAPES[form / 4];
      tw_problem problem = tw_problem_of(shape[0], shape[1], shape[2] * (form & 1 ? 10 : 1));
      problem.dtype = form & 2 ? TW_F16 : TW_F32;
      if (!IS_64_BIT && form & 1) continue;
      tw_recipe *recipe = NULL;
      ASSERT_OK(tw_recipe_create(&problem, profile, &recipe, &failure));
      assert_in_range(tw_recipe_workspace_size(recipe), 0, TW_POOL_BYTES);
      with_workspace += tw_recipe_workspace_size(recipe) > 0;
      tw_recipe_destroy(recipe);
    }
  }
  assert_true(with_workspace > 0);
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
  assert_ptr_equal(choose("h100", square, TW_POOL_BYTES, &geometry).tile.kind, &tw_tile_wgmma);
  assert_ptr_equal(choose("a100", square, TW_POOL_BYTES, &geometry).tile.kind, &tw_tile_mma);
  const tw_problem full_f32 = {.m = 4096, .n = 4096, .k = 4096};
  assert_ptr_equal(choose("h100", full_f32, TW_POOL_BYTES, &geometry).tile.kind, &tw_tile_register);
  const tw_problem one_column = {.m = 8192, .n = 1, .k = 8192};
  assert_ptr_equal(choose("h100", one_column, TW_POOL_BYTES, &geometry).tile.kind, &tw_tile_vecmat);
  const tw_problem deep = {.m = 104,
                           .n = 32,
                           .k = 3309,
                           .dtype = TW_BF16,
                           .a.layout = TW_COL_MAJOR,
                           .b.layout = TW_COL_MAJOR};
  assert_true(choose("h100", deep, TW_POOL_BYTES, &geometry).own.stage_m > 1);
  const tw_problem tiny = {
      .m = 8, .n = 8, .k = 8, .batch_rank = 1, .batch = {100000}, .c.batch_strides = {64}};
  assert_true(choose("h100", tiny, TW_POOL_BYTES, &geometry).config.teams > 1);
}

static void narrow_lines_travel_by_cp_async_or_not_asynchronously_at_all(void **state) {
  (void)state;
  tw_geometry geometry;
  const tw_problem words = {.m = 1101, .n = 1028, .k = 198, .dtype = TW_F16};
  const tw_kernel kernel = choose("h100", words, TW_POOL_BYTES, &geometry);
  assert_ptr_equal(kernel.operands[TW_LHS].transfer, &tw_transfer_cp_async);
  assert_int_equal(kernel.operands[TW_LHS].config.vector_size, 2);
  assert_int_equal(kernel.operands[TW_RHS].config.vector_size, 4);
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    const tw_problem blocks = {.m = 8,
                               .n = 8192,
                               .k = 4096,
                               .dtype = TW_F16,
                               .b = {.layout = TW_COL_MAJOR, .dtype = format}};
    const tw_operand rhs = choose("h100", blocks, TW_POOL_BYTES, &geometry).operands[TW_RHS];
    assert_true(!rhs.keeps_blocks || rhs.transfer == &tw_transfer_cp_async ||
                rhs.transfer == &tw_transfer_engine);
  }
}

static void a_cpu_cuts_its_blocks_to_keep_every_core_busy(void **state) {
  (void)state;
  tw_geometry geometry;
  choose("cpu", (tw_problem){.m = 300, .n = 200, .k = 500}, TW_POOL_BYTES, &geometry);
  assert_true(geometry.jobs >= tw_profile_builtin("cpu")->compute_units);
}

static void many_cores_share_a_deep_k_and_leave_a_small_output_in_large_blocks(void **state) {
  (void)state;
  const tw_problem problem = {.m = 96, .n = 96, .k = 100000, .a.layout = TW_COL_MAJOR};
  tw_geometry geometry;
  choose("cpu-avx512", problem, TW_POOL_BYTES, &geometry);
  assert_int_equal(geometry.jobs, tw_profile_builtin("cpu-avx512")->compute_units);
  assert_true(geometry.parts >= geometry.jobs / 2);
}

// Timings from a core with slow multiplies hide how many loads a narrow tile needs.
static void every_cpu_takes_a_large_square_in_a_wide_tile(void **state) {
  (void)state;
  static const char *const TARGETS[] = {"cpu", "cpu-avx512", "cpu-neon"};
  for (size_t nth = 0; nth < 4 * TW_COUNT(TARGETS); nth++) {
    const tw_problem problem = {.m = 2048,
                                .n = 2048,
                                .k = 2048,
                                .a.layout = (tw_layout)(nth >> 1 & 1),
                                .b.layout = (tw_layout)(nth & 1)};
    tw_geometry geometry;
    const tw_kernel kernel = choose(TARGETS[nth / 4], problem, TW_POOL_BYTES, &geometry);
    assert_true(kernel.own.tile_n > kernel.tile.sum_run);
  }
}

static void a_cpu_scatters_no_output_whose_rows_collide_in_its_cache(void **state) {
  (void)state;
  for (size_t side = 1024; side <= 2048; side += 512) {
    const tw_problem problem = {
        .m = side, .n = side, .k = side, .a.layout = TW_COL_MAJOR, .b.layout = TW_COL_MAJOR};
    tw_geometry geometry;
    assert_false(choose("cpu-avx512", problem, TW_POOL_BYTES, &geometry).config.swap);
  }
}

static void a_precision_is_used_where_it_gains_and_only_if_it_is_asked_for(void **state) {
  (void)state;
  tw_problem problem = {.n = 4096, .k = 4096, .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q4_K}};
  tw_geometry geometry;
  for (problem.m = 4; problem.m <= 16; problem.m *= 2) {
    for (problem.precision = 0; problem.precision <= TW_PRECISION_I8; problem.precision++) {
      const tw_kernel on_cpu = choose("cpu-avx512", problem, TW_POOL_BYTES, &geometry);
      assert_int_equal(on_cpu.tile.kind->reads_spans, problem.precision == TW_PRECISION_I8);
      const tw_kernel on_gpu = choose("h100", problem, TW_POOL_BYTES, &geometry);
      assert_int_equal(on_gpu.tile.instruction != NULL, problem.precision == TW_PRECISION_F16 ||
                                                            problem.precision == TW_PRECISION_BF16);
    }
  }
}

static void a_cpu_takes_tiny_matrices_in_tiles_that_they_fill(void **state) {
  (void)state;
  const tw_problem problem = {
      .m = 12, .n = 12, .k = 12, .batch_rank = 1, .batch = {40000}, .c.batch_strides = {144}};
  tw_geometry geometry;
  const tw_kernel kernel = choose("cpu-avx512", problem, TW_POOL_BYTES, &geometry);
  assert_int_equal(problem.n % kernel.config.tile_n, 0);
  // Such tiles prefetch nothing, so long rows take others, however well they would fill them.
  const tw_problem deep = {
      .m = 140, .n = 4, .k = 1000, .batch_rank = 1, .batch = {96}, .c.batch_strides = {560}};
  const tw_config config = choose("cpu-avx512", deep, TW_POOL_BYTES, &geometry).config;
  assert_true(config.tile_k > kernel.config.tile_k);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sweep_over_m_compiles_at_most_twelve_kernels),
      cmocka_unit_test(attention_compiles_six_kernels_to_decode_and_eight_to_prefill),
      cmocka_unit_test(a_choice_does_not_depend_on_those_before_it),
      cmocka_unit_test(no_default_needs_more_than_the_pool_however_deep_k_is),
      cmocka_unit_test(a_deep_k_is_split_within_the_workspace_at_hand),
      cmocka_unit_test(each_kind_of_shape_gets_its_kind_of_kernel),
      cmocka_unit_test(narrow_lines_travel_by_cp_async_or_not_asynchronously_at_all),
      cmocka_unit_test(a_cpu_cuts_its_blocks_to_keep_every_core_busy),
      cmocka_unit_test(many_cores_share_a_deep_k_and_leave_a_small_output_in_large_blocks),
      cmocka_unit_test(every_cpu_takes_a_large_square_in_a_wide_tile),
      cmocka_unit_test(a_cpu_scatters_no_output_whose_rows_collide_in_its_cache),
      cmocka_unit_test(a_precision_is_used_where_it_gains_and_only_if_it_is_asked_for),
      cmocka_unit_test(a_cpu_takes_tiny_matrices_in_tiles_that_they_fill),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
