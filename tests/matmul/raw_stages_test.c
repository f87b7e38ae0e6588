// Stages that hold an operand as it lies in memory, for lanes to decode or turn as they read them.
// Hopper's copy engine and wgmma take these cases where the device has them, and else mma does.
#include <stdio.h>

#include "base/numbers.h"
#include "formats.h"
#include "harness.h"
#include "problem/dtype.h"
#include "sampling.h"
#include "unit.h"

static bool is_hopper(const test_device *device) {
  return tw_context_check_feature(device->context, "wgmma", NULL) == TW_OK;
}

// The weights are B, and the kernel's Lhs.
static void assert_right(const test_device *device, tw_problem problem, const char *keys) {
  char config[256];
  (void)snprintf(config, sizeof config, "swap=on,pack=off,%s,%s", keys,
                 is_hopper(device) ? "tile=wgmma,loader=async-partial-tma"
                                   : "tile=mma,loader=async-partial-strided,stage_m=16,stage_n=16");
  problem.config = config;
  problem.alpha = 1;
  if (problem.dtype != TW_I8) problem.c.dtype = TW_F32;
  matmul_case spec = {problem, .pitch = PITCH_ALIGNED};
  for (spec.data = DATA_INTEGERS; spec.data <= DATA_RANDOM; spec.data++)
    ASSERT_OK(run_case(device, &spec, &failure));
}

// Nine stages start at every distance from a multiple of 16 bytes that an even size allows.
static void ggml_blocks_are_right_wherever_a_stage_starts(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_hopper(*state) && !is_sampled(format, 13)) continue;
    const uint32_t depth = TW_MAX((uint32_t)format_block_elements(format), 64);
    const tw_problem problem = {.m = 19,
                                .n = 150,
                                .k = 9 * (size_t)depth,
                                .dtype = format % 3 ? TW_F16 : TW_BF16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = format}};
    char keys[64];
    (void)snprintf(keys, sizeof keys, "stage_k=%u,split_k=%d", depth, format % 2 ? 3 : 1);
    assert_right(*state, problem, keys);
  }
}

// Several jobs to a work-group, each of an odd number of blocks, meet both buffers of them first.
static void a_long_block_may_serve_several_stages(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (format_block_elements(format) < 256) continue;
    if (!is_hopper(*state) && !is_sampled(format + 7, 13)) continue;
    const tw_problem problem = {.m = is_hopper(*state) ? 150 : 20,
                                .n = is_hopper(*state) ? 1800 : 40,
                                .k = 3 * (size_t)256,
                                .dtype = TW_F16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = format}};
    char keys[64];
    (void)snprintf(keys, sizeof keys, "%s,split_k=%d",
                   is_hopper(*state) ? "stage_m=16,stage_k=64" : "stage_k=256", format % 2 ? 2 : 1);
    assert_right(*state, problem, keys);
  }
}

// With these depths no format's rows are a multiple of 16 bytes, but for those that always are.
static void rows_of_blocks_may_start_between_lines(void **state) {
  static const char *const BLOCKS[] = {"stage_m=8", "stage_m=32", "stage_m=32,stage_k=64"};
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_hopper(*state) && !is_sampled(format + 9, 13)) continue;
    const bool is_long = format_block_elements(format) == 256;
    char config[192];
    (void)snprintf(config, sizeof config,
                   "tile=wgmma,swap=on,pipeline=specialized,stage_n=128,%s,split_k=%d,"
                   "lhs.loader=async-partial-tma,rhs.loader=async-partial-strided",
                   BLOCKS[format == TW_Q6_K ? 2 : format % 2], format % 3 ? 1 : 2);
    const tw_problem problem = {.m = 19,
                                .n = 150,
                                .k = is_long ? 9 * 256 : 70 * 32,
                                .alpha = 1,
                                .dtype = format == TW_Q3_K ? TW_BF16 : TW_F16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = format},
                                .c.dtype = TW_F32,
                                .config = is_hopper(*state) ? config : NULL};
    ASSERT_MATMUL(*state, problem, .pitch = PITCH_GAPLESS, .data = DATA_RANDOM, .tight = true);
  }
}

// Each even remainder of the pitch lays the rows out in a way of its own.
static void such_rows_may_have_any_even_pitch(void **state) {
  for (size_t blocks = 9; blocks < 16; blocks++) {
    if (!is_hopper(*state) && !is_sampled(blocks, 7)) continue;
    const tw_problem problem = {.m = 3,
                                .n = 150,
                                .k = blocks * 256,
                                .alpha = 1,
                                .dtype = TW_F16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q6_K},
                                .c.dtype = TW_F32,
                                .config = is_hopper(*state)
                                              ? "tile=wgmma,swap=on,stage_m=8,rhs.loader=async-"
                                                "partial-strided,lhs.loader=async-partial-tma"
                                              : NULL};
    ASSERT_MATMUL(*state, problem, .pitch = PITCH_GAPLESS, .data = DATA_RANDOM, .tight = true);
  }
}

// The ring goes round more than once, and the last stage is cut short.
static void planes_that_share_k_may_leave_the_loading_to_others(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_hopper(*state) && !is_sampled(format + 3, 13)) continue;
    char config[256];
    (void)snprintf(
        config, sizeof config,
        "tile=mma,swap=off,stage_m=16,stage_n=32,stage_k=512,planes=4,partitions_k=2,stages=2,"
        "load_planes=%d,split_k=%d,loader=async-partial-strided%s",
        is_hopper(*state) ? 4 : 0, format % 3 ? 1 : 2,
        is_hopper(*state) ? ",rhs.vector_size=16,rhs.padding=16" : "");
    const tw_problem problem = {.m = 11,
                                .n = 70,
                                .k = format_block_elements(format) == 256 ? 9 * 256 : 70 * 32,
                                .alpha = 1,
                                .dtype = format == TW_MXFP4 ? TW_BF16 : TW_F16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = format},
                                .c.dtype = TW_F32,
                                .config = config};
    ASSERT_MATMUL(*state, problem, .pitch = PITCH_GAPLESS, .data = DATA_RANDOM, .tight = true);
  }
}

// Hopper's planes then multiply by themselves, and the weights stream past the cache.
static void ggml_blocks_are_right_against_eight_rows_or_fewer(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_hopper(*state) && !is_sampled(format + 5, 13)) continue;
    const tw_problem problem = {.m = 1 + format % 8,
                                .n = 300,
                                .k = 2048,
                                .dtype = format % 4 ? TW_F16 : TW_BF16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = format}};
    assert_right(*state, problem, is_hopper(*state) ? "stage_m=8,stage_n=128" : "stage_k=256");
  }
}

static void codes_that_name_levels_are_right_in_bf16(void **state) {
  static const tw_dtype FORMATS[] = {TW_MXFP4, TW_IQ4_NL, TW_IQ4_XS};
  for (size_t nth = 0; nth < TW_COUNT(FORMATS); nth++) {
    if (!is_hopper(*state) && !is_sampled(nth, 3)) continue;
    const tw_problem problem = {.m = 5,
                                .n = 150,
                                .k = 1024,
                                .dtype = TW_BF16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = FORMATS[nth]}};
    assert_right(*state, problem, "stage_k=256");
  }
}

static void codes_of_a_byte_or_less_are_widened_exactly(void **state) {
  static const struct {
    tw_dtype codes, activations;
    uint32_t group;
  } CASES[] = {{TW_I4, TW_F16, 64},    {TW_U4, TW_BF16, 0},   {TW_I4, TW_BF16, 32},
               {TW_U4, TW_F16, 0},     {TW_I8, TW_F16, 64},   {TW_U8, TW_F16, 0},
               {TW_I8, TW_BF16, 0},    {TW_E2M1, TW_F16, 64}, {TW_I2, TW_F16, 0},
               {TW_E2M1, TW_BF16, 32}, {TW_U2, TW_F16, 32},   {TW_I2, TW_BF16, 16},
               {TW_U2, TW_BF16, 0}};
  for (size_t turn = 0; turn < 2 * TW_COUNT(CASES); turn++) {
    const size_t nth = turn % TW_COUNT(CASES);
    if (!is_hopper(*state) && !is_sampled(turn, 23)) continue;
    const tw_problem problem = {
        .m = turn == nth ? 19 : 5,
        .n = 150,
        .k = 448,
        .dtype = CASES[nth].activations,
        .b = {.layout = TW_COL_MAJOR, .dtype = CASES[nth].codes},
        .b_scaling = {.scales.dtype = TW_F32, .block_rows = CASES[nth].group, .block_cols = 1}};
    assert_right(*state, problem, turn % 2 ? "stage_k=128" : "stage_k=64");
  }
}

// Lanes subtract those whose differences the stage's type holds, and the sums take the others.
static void codes_that_stay_packed_may_have_zero_points(void **state) {
  static const struct {
    tw_dtype codes, activations, scales, zero_points;
    uint32_t group;
  } CASES[] = {{TW_U4, TW_F16, TW_F16, TW_U8, 128},  {TW_U4, TW_BF16, TW_BF16, TW_U8, 64},
               {TW_I4, TW_F16, TW_F32, TW_I8, 32},   {TW_U4, TW_F16, TW_F16, TW_F16, 64},
               {TW_U8, TW_F16, TW_F32, TW_U8, 0},    {TW_I8, TW_BF16, TW_F32, TW_U8, 128},
               {TW_E4M3, TW_F16, TW_F32, TW_F32, 0}, {TW_U2, TW_F16, 0, TW_U8, 16},
               {TW_U8, TW_BF16, TW_F32, TW_U8, 8}};
  static const char *const BLOCKS[] = {"stage_m=8,stage_k=128", "stage_m=64,stage_k=64",
                                       "stage_m=64,tile_m=32,stage_k=128,split_k=2"};
  for (size_t turn = 0; turn < TW_COUNT(BLOCKS) * TW_COUNT(CASES); turn++) {
    const size_t nth = turn % TW_COUNT(CASES), block = turn / TW_COUNT(CASES);
    if (is_hopper(*state) ? block == 2 && (!CASES[nth].group || !CASES[nth].scales)
                          : block || !is_sampled(nth, 5))
      continue;
    char config[192];
    (void)snprintf(config, sizeof config, "tile=wgmma,swap=on,loader=async-partial-tma,%s",
                   BLOCKS[block]);
    const tw_problem problem = {.m = block ? 70 : 5,
                                .n = 150,
                                .k = 640,
                                .alpha = 1,
                                .dtype = CASES[nth].activations,
                                .b = {.layout = TW_COL_MAJOR, .dtype = CASES[nth].codes},
                                .c.dtype = TW_F32,
                                .b_scaling = {.scales.dtype = CASES[nth].scales,
                                              .zero_points.dtype = CASES[nth].zero_points,
                                              .block_rows = CASES[nth].group,
                                              .block_cols = 1},
                                .config = is_hopper(*state) ? config : NULL};
    ASSERT_MATMUL(*state, problem, .pitch = PITCH_ALIGNED, .data = DATA_RANDOM);
  }
}

static void tiles_side_by_side_may_share_what_lanes_decode(void **state) {
  static const tw_dtype FORMATS[] = {TW_I4, TW_MXFP4, TW_E4M3};
  for (size_t nth = 0; nth < TW_COUNT(FORMATS); nth++) {
    if (!is_hopper(*state) && !is_sampled(nth, 3)) continue;
    tw_problem problem = {.m = is_hopper(*state) ? 300 : 20,
                          .n = 150,
                          .k = 640,
                          .dtype = TW_F16,
                          .b = {.layout = TW_COL_MAJOR, .dtype = FORMATS[nth]}};
    if (FORMATS[nth] != TW_MXFP4)
      problem.b_scaling = (tw_scaling){.scales.dtype = TW_F32, .block_rows = 128, .block_cols = 1};
    assert_right(*state, problem,
                 is_hopper(*state) ? "stage_m=256,tile_m=128,stage_k=128" : "stage_k=128");
  }
}

static void words_and_bytes_may_lie_across_k(void **state) {
  static const tw_problem KINDS[] = {
      {.precision = TW_PRECISION_TF32}, {.dtype = TW_I8}, {.dtype = TW_E4M3}};
  for (size_t nth = 0; nth < TW_COUNT(KINDS); nth++) {
    if (!is_hopper(*state) && !is_sampled(nth, 3)) continue;
    tw_problem problem = KINDS[nth];
    problem.m = 70;
    problem.n = 150;
    problem.k = 300;
    assert_right(*state, problem, "rhs.stage_layout=row-major");
  }
}

// The planes that multiply copy the first stages for themselves, but never more than a job has.
static void a_job_may_be_shallower_than_the_early_stages(void **state) {
  static const size_t DEPTHS[] = {0, 5, 64, 100, 700};
  for (size_t nth = 0; nth < 4 * TW_COUNT(DEPTHS); nth++) {
    if (!is_hopper(*state) && !is_sampled(nth + 3, 20)) continue;
    const tw_problem problem = {.m = 75,
                                .n = 133,
                                .k = DEPTHS[nth / 4],
                                .dtype = TW_F16,
                                .batch_rank = 1,
                                .batch = {is_hopper(*state) ? 50 : 2},
                                .a.layout = nth % 2,
                                .b.layout = nth / 2 % 2};
    assert_right(*state, problem, "stage_k=64");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ggml_blocks_are_right_wherever_a_stage_starts),
      cmocka_unit_test(a_long_block_may_serve_several_stages),
      cmocka_unit_test(rows_of_blocks_may_start_between_lines),
      cmocka_unit_test(such_rows_may_have_any_even_pitch),
      cmocka_unit_test(planes_that_share_k_may_leave_the_loading_to_others),
      cmocka_unit_test(ggml_blocks_are_right_against_eight_rows_or_fewer),
      cmocka_unit_test(codes_that_name_levels_are_right_in_bf16),
      cmocka_unit_test(codes_of_a_byte_or_less_are_widened_exactly),
      cmocka_unit_test(codes_that_stay_packed_may_have_zero_points),
      cmocka_unit_test(tiles_side_by_side_may_share_what_lanes_decode),
      cmocka_unit_test(words_and_bytes_may_lie_across_k),
      cmocka_unit_test(a_job_may_be_shallower_than_the_early_stages),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
