// How many kernels the selector makes a program compile, with no device.
#include <stdlib.h>

#include "base/numbers.h"
#include "cache/key.h"
#include "generate/source.h"
#include "select/select.h"
#include "unit.h"

enum { MAX_M = 4096, MAX_KERNELS = 12 };

static tw_kernel default_kernel(tw_problem problem, const tw_profile *profile) {
  ASSERT_OK(tw_problem_resolve(&problem, &problem, &failure));
  const tw_workload workload = tw_workload_of(&problem);
  const tw_pins none = {0};
  const tw_request request = {&workload, profile, &none, TW_POOL_BYTES, false};
  tw_ranking ranking;
  ASSERT_OK(tw_select(&request, &ranking, &failure));
  tw_kernel kernel;
  ASSERT_OK(tw_kernel_derive(&workload.signature, &ranking.candidates[0].config, profile, &kernel,
                             &failure));
  return kernel;
}

// A context compiles each text once.
static size_t texts_over_m(tw_problem problem, const tw_profile *profile) {
  static tw_key seen[MAX_M];
  size_t count = 0;
  // Every small m, and then an odd step, which meets every alignment.
  for (problem.m = 1; problem.m <= MAX_M; problem.m += problem.m < 130 ? 1 : 31) {
    const tw_kernel kernel = default_kernel(problem, profile);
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

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_sweep_over_m_compiles_few_kernels)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
