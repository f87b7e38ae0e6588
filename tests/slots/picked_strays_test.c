// Under Oclgrind: no ends or indices make a kernel leave its buffers, or race.
#include <stdlib.h>

#include "base/numbers.h"
#include "oclgrind.h"
#include "picked_case.h"
#include "platform/system.h"
#include "unit.h"

#define REGISTERS "tile=register,plane_dim=4,stage_m=8,stage_n=8,stage_k=4,"

static void wild_arrays_stay_within_the_buffers(void **state) {
  static const char *const CONFIGS[] = {REGISTERS "persistent=on,split_k=2",
                                        REGISTERS "teams=2,swap=on", "tile=simd"};
  const picks list[] = {
      {3, .ends = (const int32_t[]){9, 2, INT32_MAX}},
      {3, .ends = (const int32_t[]){INT32_MIN, 12, -1}},
      {4, .indices = {(const int32_t[]){3, 0, 2, 1}, (const int32_t[]){0, -1, 2, 1},
                      (const int32_t[]){0, 1, 2, INT32_MAX}}},
  };
  for (size_t nth = 0; nth < TW_COUNT(CONFIGS) * TW_COUNT(list); nth++) {
    const matmul_case spec = {{.m = 11,
                               .n = 9,
                               .k = 6,
                               .alpha = 1,
                               .beta = 1,
                               .batch_rank = 1,
                               .batch = {3},
                               .b_scaling = {{.dtype = TW_F32}, .block_cols = 1},
                               .bias_axis = TW_BIAS_PER_COL,
                               .config = CONFIGS[nth / TW_COUNT(list)]},
                              .tight = true};
    ASSERT_OK(run_picked_case(*state, &spec, &list[nth % TW_COUNT(list)], &failure));
    ASSERT_OK(oclgrind_check(&failure));
  }
}

int main(int count, char **words) {
  (void)count;
  tw_environment_set("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=unused");
  oclgrind_enter(words);
  const struct CMUnitTest tests[] = {cmocka_unit_test(wild_arrays_stay_within_the_buffers)};
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
