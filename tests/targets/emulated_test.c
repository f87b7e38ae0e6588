// Each matrix instruction's lane layout, run through its emulation.
#include <stdio.h>

#include "harness.h"
#include "sampling.h"
#include "unit.h"

// Two planes, with as few multiplies unrolled as show the layout: each costs PoCL seconds.
static void assert_emulation_is_right(const test_device *device, tw_problem problem,
                                      const char *pins) {
  char config[256];
  (void)snprintf(config, sizeof config, "emulate=on,planes=2,partitions_m=2,split_k=0,%s", pins);
  problem.m = 67;
  problem.n = 45;
  problem.k = 83;
  problem.alpha = 2;
  problem.beta = -1;
  problem.config = config;
  ASSERT_MATMUL(device, problem, .pitch = PITCH_ALIGNED, .data = DATA_INTEGERS);
  ASSERT_MATMUL(device, problem, .pitch = PITCH_ALIGNED, .data = DATA_RANDOM);
}

#define CHECK(pins, ...) assert_emulation_is_right(*state, (tw_problem){__VA_ARGS__}, pins)
#define ONE_TILE(depth) "pipeline=simple,stage_m=32,stage_n=16,stage_k=" #depth
#define NT .b.layout = TW_COL_MAJOR
#define TN .a.layout = TW_COL_MAJOR

static void mma_multiplies_halves(void **state) {
  CHECK("tile=mma,pipeline=simple,stage_m=32,stage_n=32,stage_k=16,writer=staged", .dtype = TW_F16);
  if (!is_full_run()) return;
  CHECK("tile=mma," ONE_TILE(16), .dtype = TW_BF16, TN, NT);
}

static void mma_multiplies_bytes(void **state) {
  CHECK("tile=mma," ONE_TILE(32), .dtype = TW_I8, NT);
  if (!is_full_run()) return;
  CHECK("tile=mma," ONE_TILE(32), .a.dtype = TW_E4M3, .b.dtype = TW_E5M2, .c.dtype = TW_F32);
}

static void mma_multiplies_wide_types(void **state) {
  CHECK("tile=mma," ONE_TILE(8), .precision = TW_PRECISION_TF32, NT);
  if (!is_full_run()) return;
  CHECK("tile=mma," ONE_TILE(8), .precision = TW_PRECISION_TF32X3);
  CHECK("tile=mma," ONE_TILE(8), .dtype = TW_F64, TN);
}

static void turings_mma_has_the_same_layout(void **state) {
  CHECK("tile=mma-turing," ONE_TILE(16), .dtype = TW_F16, TN);
}

static void mfma_multiplies_halves(void **state) {
  CHECK("tile=mfma,pipeline=double,stage_m=32,stage_n=16,stage_k=32,writer=staged",
        .dtype = TW_F16);
}

static void wmma_multiplies_halves_in_both_generations(void **state) {
  CHECK("tile=wmma," ONE_TILE(16), .dtype = TW_F16, NT);
  if (!is_full_run()) return;
  CHECK("tile=wmma-rdna4," ONE_TILE(16), .dtype = TW_F16, TN);
}

static void dpas_multiplies_on_planes_of_8_and_16(void **state) {
  CHECK("tile=dpas,plane_dim=8,pipeline=simple,stage_m=16,stage_n=16,stage_k=16", .dtype = TW_F16);
  if (!is_full_run()) return;
  CHECK("tile=dpas,plane_dim=16,pipeline=simple,stage_m=16,stage_n=16,stage_k=16", .dtype = TW_F16);
  CHECK("tile=dpas,plane_dim=16,pipeline=simple,stage_m=16,stage_n=16,stage_k=32", .dtype = TW_I8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mma_multiplies_halves),
      cmocka_unit_test(mma_multiplies_bytes),
      cmocka_unit_test(mma_multiplies_wide_types),
      cmocka_unit_test(turings_mma_has_the_same_layout),
      cmocka_unit_test(mfma_multiplies_halves),
      cmocka_unit_test(wmma_multiplies_halves_in_both_generations),
      cmocka_unit_test(dpas_multiplies_on_planes_of_8_and_16),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
