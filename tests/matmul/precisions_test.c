// f32 operands that a precision lets round to f16, bf16 or blocks of i8.
#include <math.h>

#include "base/numbers.h"
#include "formats.h"
#include "known_answer.h"
#include "problem/dtype.h"
#include "sampling.h"
#include "unit.h"

static tw_problem in_bytes(tw_dtype format, size_t m, const char *config) {
  return (tw_problem){.m = m,
                      .n = 21,
                      .k = format_block_elements(format) == 256 ? 768 : 608,
                      .alpha = 1,
                      .precision = TW_PRECISION_I8,
                      .b = {.layout = TW_COL_MAJOR, .dtype = format},
                      .config = config};
}

static void dot_products_are_right_in_each_format(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_sampled(format, 6)) continue;
    ASSERT_MATMUL(*state, in_bytes(format, format % 2 ? 1 : 7, "tile=dot,tile_n=2,stage_n=2"),
                  .data = DATA_RANDOM, .pitch = PITCH_ODD);
  }
}

static void dot_products_are_right_at_each_width_and_with_each_slot(void **state) {
  static const char *const CONFIGS[] = {
      "tile=dot,plane_dim=8,planes=2,stage_k=128",
      "tile=dot,plane_dim=1,tile_k=128,split_k=2",
      "tile=dot,plane_dim=1,tile_k=64,stage_k=64,split_k=3",
      "tile=dot,plane_dim=32,partitions_k=2,partitions_n=1,stage_k=1024",
  };
  static const tw_dtype FORMATS[] = {TW_Q5_1, TW_Q6_K, TW_IQ4_NL};
  for (size_t nth = 0; nth < TW_COUNT(CONFIGS) * TW_COUNT(FORMATS); nth++) {
    if (!is_sampled(nth, 7)) continue;
    const tw_dtype format = FORMATS[nth % TW_COUNT(FORMATS)];
    ASSERT_MATMUL(*state, in_bytes(format, 2, CONFIGS[nth / TW_COUNT(FORMATS)]),
                  .data = DATA_RANDOM);
  }
}

static void the_weights_may_be_a_and_shared_by_a_batch(void **state) {
  matmul_case spec = {{.m = 21,
                       .n = 3,
                       .k = 2336,
                       .alpha = 2,
                       .beta = 1,
                       .precision = TW_PRECISION_I8,
                       .a.dtype = TW_Q4_0,
                       .batch_rank = 2,
                       .batch = {2, 3},
                       .bias_axis = TW_BIAS_PER_ROW,
                       .config = "tile=dot"},
                      .data = DATA_RANDOM};
  static const unsigned SHARED[] = {0, 1 << TW_ROLE_A, 1 << TW_ROLE_B};
  for (size_t nth = 0; nth < TW_COUNT(SHARED); nth++) {
    spec.broadcast = SHARED[nth];
    ASSERT_OK(run_case(*state, &spec, &failure));
  }
}

// Each row of A is a block of `first` and then 31 of `rest`, and a block of zeros. The weights are
// 127, the largest of q8_0 at a scale of 1.
static void assert_sum_of_bytes(const test_device *device, double first, double rest,
                                double right) {
  static const uint8_t ONE[] = {0x00, 0x3c};
  tw_problem problem = in_bytes(TW_Q8_0, 1, "tile=dot");
  problem.k = 64;
  host_case host = blank_case(problem);
  fill_case(&host, TW_ROLE_A, 0);
  for (size_t nth = 0; nth < 32; nth++)
    host_case_set(&host, TW_ROLE_A, 0, 0, nth, nth ? rest : first);
  for (size_t nth = 0; nth < 2 * problem.n; nth++) {
    uint8_t *block =
        host.arrays[TW_ROLE_B].bytes + host_case_slice(&host, TW_ROLE_B, 0, nth / 2) + nth % 2 * 34;
    memcpy(block, ONE, sizeof ONE);
    memset(block + sizeof ONE, 127, 32);
  }
  ASSERT_OK(expect_everywhere(device, &host, 127 * right, 0x1p-21, &failure));
  host_case_release(&host);
}

static void bytes_round_to_the_nearest_step_of_their_block(void **state) {
  assert_sum_of_bytes(*state, 127, 2.4, 127 + 31 * 2);
  assert_sum_of_bytes(*state, -254, 5.2, -254 + 31 * 6);
  assert_sum_of_bytes(*state, 0, 0, 0);
}

static void the_largest_products_do_not_saturate(void **state) {
  assert_sum_of_bytes(*state, 127, 127, 32 * 127);
  assert_sum_of_bytes(*state, -127, -127, -32 * 127);
}

static void a_nan_survives_the_rounding(void **state) { assert_sum_of_bytes(*state, NAN, 1, NAN); }

static void dot_products_need_the_precision(void **state) {
  matmul_case spec = {in_bytes(TW_Q4_K, 1, "tile=dot")};
  spec.problem.precision = TW_PRECISION_FULL;
  ASSERT_FAILS(run_case(*state, &spec, &failure), TW_INVALID_CONFIG, "ask for the precision i8");
  spec.problem = in_bytes(TW_Q4_K, 1, "tile=vecmat,lhs.pack=on,lhs.stage_dtype=i8");
  ASSERT_FAILS(run_case(*state, &spec, &failure), TW_INVALID_CONFIG, "tile=vecmat cannot read");
}

static void matrix_tiles_round_f32_to_the_nearest_half(void **state) {
  static const struct {
    tw_precision precision;
    double step;
  } HALVES[] = {{TW_PRECISION_F16, 0x1p-10}, {TW_PRECISION_BF16, 0x1p-7}};
  for (size_t nth = 0; nth < TW_COUNT(HALVES); nth++) {
    if (!is_sampled(nth, 2)) continue;
    host_case host = blank_case((tw_problem){.m = 19,
                                             .n = 21,
                                             .k = 40,
                                             .alpha = 1,
                                             .precision = HALVES[nth].precision,
                                             .config = tile_config(*state, 0)});
    fill_case(&host, TW_ROLE_A, 1 + 0.75 * HALVES[nth].step);
    fill_case(&host, TW_ROLE_B, 1 + 0.25 * HALVES[nth].step);
    ASSERT_OK(expect_everywhere(*state, &host, 40 * (1 + HALVES[nth].step), 0, &failure));
    host_case_release(&host);
  }
}

static void rounded_activations_meet_quantised_weights(void **state) {
  static const tw_dtype WEIGHTS[] = {TW_Q4_K, TW_MXFP4, TW_I8, TW_Q6_K};
  for (size_t nth = 0; nth < TW_COUNT(WEIGHTS); nth++) {
    if (!is_sampled(nth, 4)) continue;
    ASSERT_MATMUL(*state,
                  {.m = 19,
                   .n = 45,
                   .k = 512,
                   .alpha = 1,
                   .precision = nth < 2 ? TW_PRECISION_F16 : TW_PRECISION_BF16,
                   .b = {.layout = TW_COL_MAJOR, .dtype = WEIGHTS[nth]},
                   .config = tile_config(*state, 0)},
                  .data = DATA_RANDOM, .pitch = PITCH_ODD);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(dot_products_are_right_in_each_format),
      cmocka_unit_test(dot_products_are_right_at_each_width_and_with_each_slot),
      cmocka_unit_test(the_weights_may_be_a_and_shared_by_a_batch),
      cmocka_unit_test(bytes_round_to_the_nearest_step_of_their_block),
      cmocka_unit_test(the_largest_products_do_not_saturate),
      cmocka_unit_test(a_nan_survives_the_rounding),
      cmocka_unit_test(dot_products_need_the_precision),
      cmocka_unit_test(matrix_tiles_round_f32_to_the_nearest_half),
      cmocka_unit_test(rounded_activations_meet_quantised_weights),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
