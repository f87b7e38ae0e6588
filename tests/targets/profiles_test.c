// What the selector makes of the built-in profiles, with no device.
#include <stdio.h>

#include "base/numbers.h"
#include "generate/recipe.h"
#include "select/select.h"
#include "slots/tile.h"
#include "unit.h"

static tw_kernel kernel_for(tw_problem problem, const tw_profile *profile) {
  problem.struct_size = sizeof problem;
  problem.alpha = 1;
  tw_recipe *recipe = NULL;
  ASSERT_OK(tw_recipe_create(&problem, profile, &recipe, &failure));
  const tw_kernel kernel = recipe->kernel;
  tw_recipe_destroy(recipe);
  return kernel;
}

static void halves_go_to_the_matrix_units_by_default(void **state) {
  (void)state;
  static const struct {
    const char *profile;
    tw_feature feature;
  } UNITS[] = {
      {"h100", TW_FEATURE_GROUP_TENSOR_CORES}, {"a100", TW_FEATURE_TENSOR_CORES},
      {"ada", TW_FEATURE_TENSOR_CORES},        {"mi300", TW_FEATURE_CDNA_MATRIX},
      {"rdna3", TW_FEATURE_RDNA3_MATRIX},      {"rdna4", TW_FEATURE_RDNA4_MATRIX},
      {"intel-arc", TW_FEATURE_XMX},           {"intel-pvc", TW_FEATURE_XMX},
  };
  for (size_t nth = 0; nth < TW_COUNT(UNITS); nth++) {
    for (unsigned form = 0; form < 32; form++) {
      const size_t size = 4096 - form / 16;
      const tw_problem problem = {.m = size,
                                  .n = size,
                                  .k = size,
                                  .dtype = form & 8 ? TW_BF16 : TW_F16,
                                  .a.layout = form & 1,
                                  .b.layout = form >> 1 & 1,
                                  .c.layout = form >> 2 & 1};
      const tw_kernel kernel = kernel_for(problem, tw_profile_builtin(UNITS[nth].profile));
      // Hopper may leave operands that its copy engine cannot read to mma.
      const uint32_t also = size % 8 ? TW_FEATURE_TENSOR_CORES : 0;
      if (!(kernel.features & (UNITS[nth].feature | also)))
        fail_msg("%s, form %u: tile=%s", UNITS[nth].profile, form, kernel.tile.kind->name);
    }
  }
}

static void every_type_has_a_default_within_each_profiles_limits(void **state) {
  (void)state;
  static const size_t SHAPES[][3] = {{4096, 4096, 4096}, {1, 4096, 4096}, {31, 33, 100000}};
  for (size_t nth = 0; tw_profile_builtin_name(nth); nth++) {
    const tw_profile *profile = tw_profile_builtin(tw_profile_builtin_name(nth));
    for (tw_dtype dtype = TW_F32; dtype <= TW_I8; dtype++) {
      if (dtype == TW_F64 && !(profile->features & TW_FEATURE_F64)) continue;
      for (size_t shape = 0; shape < TW_COUNT(SHAPES); shape++) {
        const size_t *sizes = SHAPES[shape];
        const tw_problem problem = {.m = sizes[0], .n = sizes[1], .k = sizes[2], .dtype = dtype};
        const tw_kernel kernel = kernel_for(problem, profile);
        assert_false(kernel.config.emulate);
        assert_in_range(kernel.units, 1, profile->max_units);
        assert_in_range(kernel.local_bytes, 0, profile->large_local_bytes);
        assert_int_equal(kernel.features & ~profile->features, 0);
      }
    }
  }
}

static void any_tile_on_any_profile_is_built_or_refused(void **state) {
  (void)state;
  unsigned built[TW_TILE_ROW_COUNT] = {0};
  for (size_t nth = 0; tw_profile_builtin_name(nth); nth++) {
    for (unsigned form = 0; form < TW_TILE_ROW_COUNT * TW_I8 * 2; form++) {
      const uint32_t tile = form % TW_TILE_ROW_COUNT;
      char config[32];
      (void)snprintf(config, sizeof config, "tile=%s", tw_tile_at(tile)->name);
      tw_problem problem = {sizeof problem,
                            .m = 8,
                            .n = 8,
                            .k = 8,
                            .alpha = 1,
                            .dtype = TW_F32 + form / TW_TILE_ROW_COUNT / 2,
                            .b.layout = form / TW_TILE_ROW_COUNT % 2,
                            .config = config};
      if (tw_tile_at(tile)->reads_spans && problem.b.layout == TW_COL_MAJOR) {
        problem.k = 32;
        problem.dtype = TW_F32;
        problem.b.dtype = TW_Q4_0;
        problem.precision = TW_PRECISION_I8;
      }
      const tw_profile *profile = tw_profile_builtin(tw_profile_builtin_name(nth));
      tw_recipe *recipe = NULL;
      const tw_status status = tw_recipe_create(&problem, profile, &recipe, NULL);
      tw_recipe_destroy(recipe);
      built[tile] += status == TW_OK;
      assert_true(status == TW_OK || status == TW_UNSUPPORTED || status == TW_INVALID_CONFIG);
    }
  }
  for (uint32_t tile = 0; tile < TW_TILE_ROW_COUNT; tile++) assert_true(built[tile] >= 4);
}

static void each_feature_of_a_profile_has_a_trial_that_uses_it(void **state) {
  (void)state;
  uint32_t tried = 0;
  for (size_t nth = 0; tw_profile_builtin_name(nth); nth++) {
    for (uint32_t feature = 1; feature <= TW_VENDOR_FEATURES; feature *= 2) {
      tw_profile profile = *tw_profile_builtin(tw_profile_builtin_name(nth));
      if (!(profile.features & feature & TW_VENDOR_FEATURES)) continue;
      profile.features &= 2 * feature - 1;
      const tw_feature_trial *trial = tw_feature_trial_of(feature);
      const tw_problem problem = {.m = trial->m,
                                  .n = trial->n,
                                  .k = trial->k,
                                  .dtype = trial->dtype,
                                  .b.layout = TW_COL_MAJOR,
                                  .config = trial->config};
      if (!(kernel_for(problem, &profile).features & feature))
        fail_msg("%s: the trial does not use %s", profile.name, tw_feature_name(feature));
      tried |= feature;
    }
  }
  assert_int_equal(tried, TW_VENDOR_FEATURES);
}

static uint32_t wmma_features(const char *profile, const char *config) {
  const tw_problem problem = {.m = 256, .n = 256, .k = 256, .dtype = TW_F16, .config = config};
  return kernel_for(problem, tw_profile_builtin(profile)).features &
         (TW_FEATURE_RDNA3_MATRIX | TW_FEATURE_RDNA4_MATRIX);
}

static void wmma_is_the_devices_own_generation_unless_one_is_named(void **state) {
  (void)state;
  assert_int_equal(wmma_features("rdna3", "tile=wmma"), TW_FEATURE_RDNA3_MATRIX);
  assert_int_equal(wmma_features("rdna4", "tile=wmma"), TW_FEATURE_RDNA4_MATRIX);
  assert_int_equal(wmma_features("rdna4", "tile=wmma-rdna4"), TW_FEATURE_RDNA4_MATRIX);
  assert_int_equal(wmma_features("rdna3", "tile=wmma-rdna4"), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(halves_go_to_the_matrix_units_by_default),
      cmocka_unit_test(every_type_has_a_default_within_each_profiles_limits),
      cmocka_unit_test(any_tile_on_any_profile_is_built_or_refused),
      cmocka_unit_test(each_feature_of_a_profile_has_a_trial_that_uses_it),
      cmocka_unit_test(wmma_is_the_devices_own_generation_unless_one_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
