// Planes that are the device's own sub-groups. It fails on a device that has none.
#include <stdio.h>

#include "harness.h"
#include "runtime/context.h"
#include "unit.h"

// A GPU has one width that the library uses; a CPU compiles for any, slowly.
static void assert_right_at_each_width(const test_device *device, tw_dtype dtype, size_t m,
                                       const char *pins) {
  const tw_profile *profile = &device->context->driver.profile;
  const uint32_t widest = profile->is_cpu ? 32 : profile->plane_dim;
  for (uint32_t width = profile->is_cpu ? 8 : widest; width <= widest; width *= 4) {
    char config[256];
    (void)snprintf(config, sizeof config, "plane=sub-group,plane_dim=%u,%s", width, pins);
    const tw_problem problem = {.m = m,
                                .n = 75,
                                .k = 1100,
                                .alpha = 2,
                                .beta = -1,
                                .dtype = dtype,
                                .b.layout = TW_COL_MAJOR,
                                .config = config};
    ASSERT_MATMUL(device, problem, .pitch = PITCH_ALIGNED);
  }
}

static void plane_barriers_order_the_ordered_pipeline(void **state) {
  assert_right_at_each_width(
      *state, TW_F32, 150,
      "tile=register,pipeline=ordered,planes=4,stage_m=32,stage_n=8,stage_k=4");
}

static void plane_barriers_order_the_staged_writer(void **state) {
  assert_right_at_each_width(
      *state, TW_F16, 150, "tile=register,writer=staged,planes=4,stage_m=16,stage_n=32,stage_k=4");
}

#define VECMAT "tile=vecmat,swap=off,planes=2,stage_m=1,stage_n=4,stage_k=64,"

static void whole_planes_add_up_their_sums(void **state) {
  assert_right_at_each_width(*state, TW_F32, 3, VECMAT "lanes_n=1");
  assert_right_at_each_width(*state, TW_I8, 3, VECMAT "lanes_n=1");
}

static void parts_of_planes_add_up_their_sums(void **state) {
  assert_right_at_each_width(*state, TW_F32, 3, VECMAT "lanes_n=2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(plane_barriers_order_the_ordered_pipeline),
      cmocka_unit_test(plane_barriers_order_the_staged_writer),
      cmocka_unit_test(whole_planes_add_up_their_sums),
      cmocka_unit_test(parts_of_planes_add_up_their_sums),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
