// Planes that share a stage's depth, and consumers that take blocks in turn, give the right sums.
#include <stdio.h>

#include "base/numbers.h"
#include "harness.h"
#include "sampling.h"
#include "unit.h"

#define REGISTERS "tile=register,plane_dim=8,stage_m=16,stage_n=16,"
#define MATRIX "stage_m=16,stage_n=16,pipeline=simple,split_k=0,"

static const struct {
  tw_problem problem;
  const char *config;
} ALONG_K[] = {
    {{.beta = 2}, REGISTERS "planes=6,partitions_k=3,stage_k=12,persistent=on,split_k=3"},
    {{.dtype = TW_F64}, REGISTERS "planes=2,partitions_k=2,stage_k=8,teams=2"},
    {{.dtype = TW_I8}, REGISTERS "planes=4,partitions_k=4,stage_k=16,swap=on,writer=staged"},
    {{.dtype = TW_U8, .c.dtype = TW_I32, .a_scaling.zero_points.dtype = TW_U8},
     REGISTERS "planes=2,partitions_k=2,stage_k=8"},
    {{.dtype = TW_F16, .beta = 1}, MATRIX "tile=mma,planes=2,partitions_k=2,stage_k=32"},
    {{.activation = TW_GELU, .bias_axis = TW_BIAS_PER_COL},
     "tile=register,plane_dim=8,stage_m=32,stage_n=16,planes=2,partitions_k=2,stage_k=8"},
    {{.precision = TW_PRECISION_TF32X3}, MATRIX "tile=mma,planes=2,partitions_k=2,stage_k=16"},
    {{.dtype = TW_I8, .b_scaling = {{.dtype = TW_F32}, .block_cols = 1}},
     MATRIX "tile=mma,planes=2,partitions_k=2,stage_k=64"},
    {{.beta = 1}, "tile=vecmat,plane_dim=8,partitions_k=4"},
    {{.dtype = TW_BF16}, MATRIX "tile=mfma,planes=2,partitions_k=2,stage_k=32"},
    {{.dtype = TW_F16}, MATRIX "tile=dpas,planes=2,partitions_k=2,stage_k=32"},
    {{.b.layout = TW_COL_MAJOR},
     "tile=vecmat,plane_dim=8,partitions_k=2,pipeline=double,split_k=2"},
    {{.a.layout = TW_COL_MAJOR}, REGISTERS "planes=2,partitions_k=2,stage_k=8,pipeline=naive"},
};

// In the second the last partitions have nothing to multiply.
static const size_t SHAPES[][3] = {{37, 45, 301}, {17, 3, 1}, {16, 16, 128}};

static void partitions_along_k_add_up_their_sums(void **state) {
  for (size_t nth = 0; nth < TW_COUNT(ALONG_K) * TW_COUNT(SHAPES); nth++) {
    if (!is_sampled(nth / TW_COUNT(SHAPES), 4)) continue;
    const size_t *shape = SHAPES[nth % TW_COUNT(SHAPES)];
    matmul_case spec = {ALONG_K[nth / TW_COUNT(SHAPES)].problem, .pitch = PITCH_ALIGNED};
    spec.problem.config = ALONG_K[nth / TW_COUNT(SHAPES)].config;
    spec.problem.m = shape[0];
    spec.problem.n = shape[1];
    spec.problem.k = shape[2];
    spec.problem.alpha = 1;
    tw_error error;
    if (run_case(*state, &spec, &error) != TW_OK)
      fail_msg("%s: %s", spec.problem.config, error.message);
  }
}

static void what_cannot_share_k_is_refused_with_the_way_out(void **state) {
  matmul_case spec = {{.m = 16,
                       .n = 16,
                       .k = 64,
                       .alpha = 1,
                       .dtype = TW_I8,
                       .a_scaling = {{.dtype = TW_F32}, .block_rows = 1, .block_cols = 32},
                       .config = "tile=mma,partitions_k=2"}};
  ASSERT_FAILS(run_case(*state, &spec, &failure), TW_INVALID_CONFIG, "use partitions_k=1");
  spec.problem.config = REGISTERS "partitions_k=3,tile_k=1,stage_k=16";
  ASSERT_FAILS(run_case(*state, &spec, &failure), TW_INVALID_CONFIG, "each of 3 partitions");
  spec.problem.config = REGISTERS "partitions_k=2,load_planes=1,persistent=on";
  ASSERT_FAILS(run_case(*state, &spec, &failure), TW_INVALID_CONFIG, "need persistent=off");
}

// There are more blocks than work-groups, so that both consumers have several turns.
static void two_consumers_are_right_where_there_are_gates_and_refused_elsewhere(void **state) {
  static const char *const CONFIGS[] = {"",
                                        ",tile=wgmma",
                                        ",tile=mma",
                                        ",tile=wgmma,split_k=3",
                                        ",tile=wgmma,stages=3,writer=direct",
                                        ",tile=wgmma,loader=async-partial-cyclic"};
  const test_device *device = *state;
  const bool has_gates = tw_context_check_feature(device->context, "tma", NULL) == TW_OK;
  for (size_t nth = 0; nth < (has_gates ? TW_COUNT(CONFIGS) : 1); nth++) {
    char config[128];
    snprintf(config, sizeof config, "consumers=2,stage_m=64,stage_n=64%s", CONFIGS[nth]);
    const matmul_case spec = {{.m = has_gates ? 1700 : 64,
                               .n = 1601,
                               .k = 200,
                               .alpha = 1,
                               .beta = (double)(nth % 2),
                               .dtype = TW_F16,
                               .activation = nth % 3 ? TW_RELU : TW_GELU,
                               .config = config},
                              .pitch = PITCH_ALIGNED};
    if (has_gates)
      ASSERT_OK(run_case(device, &spec, &failure));
    else
      ASSERT_FAILS(run_case(device, &spec, &failure), TW_INVALID_CONFIG, "take turns at gates");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(partitions_along_k_add_up_their_sums),
      cmocka_unit_test(what_cannot_share_k_is_refused_with_the_way_out),
      cmocka_unit_test(two_consumers_are_right_where_there_are_gates_and_refused_elsewhere),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
