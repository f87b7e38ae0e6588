// Under Oclgrind: the two real slices of each complex one stay within the buffers.
#include <stdlib.h>

#include "base/numbers.h"
#include "complex_case.h"
#include "oclgrind.h"
#include "platform/system.h"
#include "unit.h"

static void no_read_passes_the_last_element(void **state) {
  static const char *const CONFIGS[] = {"tile=register,plane_dim=4,stage_m=8,stage_n=8,stage_k=4",
                                        "tile=simd,loader=direct",
                                        "tile=simd,loader=sync-full-strided"};
  for (size_t nth = 0; nth < 2 * TW_COUNT(CONFIGS); nth++) {
    const complex_case spec = {{.m = 5,
                                .n = 3,
                                .k = 3,
                                .alpha = 1,
                                .beta_imaginary = 1,
                                .dtype = TW_C64,
                                .a.layout = nth % 2,
                                .b.layout = nth == 0 || nth == 5,
                                .bias_axis = TW_BIAS_PER_ROW,
                                .config = CONFIGS[nth / 2]}};
    ASSERT_OK(run_complex_case(*state, &spec, &failure));
    ASSERT_OK(oclgrind_check(&failure));
  }
}

int main(int count, char **words) {
  (void)count;
  tw_environment_set("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=unused");
  oclgrind_enter(words);
  const struct CMUnitTest tests[] = {cmocka_unit_test(no_read_passes_the_last_element)};
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
