// What the selector's defaults cost a program in compiles and in memory, with no device.
#include <stdlib.h>

#include "base/numbers.h"
#include "cache/key.h"
#include "generate/launch.h"
#include "generate/source.h"
#include "model/problem.h"
#include "select/select.h"
#include "unit.h"

enum { MAX_M = 4096, MAX_KERNELS = 12 };

static tw_kernel default_kernel(tw_problem problem, const tw_profile *profile,
                                tw_geometry *geometry) {
  ASSERT_OK(tw_problem_resolve(&problem, &problem, &failure));
  const tw_workload workload = tw_workload_of(&problem);
  const tw_pins none = {0};
  const tw_request request = {&workload, profile, &none, TW_POOL_BYTES, false};
  tw_ranking ranking;
  ASSERT_OK(tw_select(&request, &ranking, &failure));
  tw_kernel kernel;
  ASSERT_OK(tw_kernel_derive(&workload.signature, &ranking.candidates[0].config, profile, &kernel,
                             &failure));
  if (geometry) ASSERT_OK(tw_geometry_of(&kernel, &workload, geometry, &failure));
  return kernel;
}

// A context compiles each text once.
static size_t texts_over_m(tw_problem problem, const tw_profile *profile) {
  static tw_key seen[MAX_M];
  size_t count = 0;
  // Every small m, and then an odd step, which meets every alignment.
  for (problem.m = 1; problem.m <= MAX_M; problem.m += problem.m < 130 ? 1 : 31) {
    const tw_kernel kernel = default_kernel(problem, profile, NULL);
    tw_source source;
    ASSERT_OK(tw_source_generate(&kernel, NULL, &source, &failure));
    seen[count] = tw_key_of(source.text, source.length);
    free(source.text);
    size_t first = 0;
    while (!tw_key_equal(seen[first], seen[count])) first++;
    count += first == count;
  }
  return count;
}

static void a_sweep_over_m_compiles_few_kernels(void **state) {
  (void)state;
  static const char *const PROFILES[] = {"cpu-avx512", "h100", "portable-gpu"};
  for (size_t nth = 0; nth < TW_COUNT(PROFILES); nth++) {
    for (unsigned form = 0; form < 8; form++) {
      const size_t size = form & 4 ? 1000 : 4096;
      const tw_problem problem = {.struct_size = sizeof problem,
                                  .n = size,
                                  .k = size,
                                  .alpha = 1,
                                  .dtype = form & 2 ? TW_F16 : TW_F32,
                                  .b.layout = form & 1};
      assert_in_range(texts_over_m(problem, tw_profile_builtin(PROFILES[nth])), 1, MAX_KERNELS);
    }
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
      tw_geometry geometry;
      default_kernel(problem, profile, &geometry);
      assert_in_range(geometry.workspace_bytes, 0, TW_POOL_BYTES);
      with_workspace += geometry.workspace_bytes > 0;
    }
  }
  assert_true(with_workspace > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sweep_over_m_compiles_few_kernels),
      cmocka_unit_test(no_default_needs_more_than_the_pool_however_deep_k_is),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
