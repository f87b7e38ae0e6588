// Scales of any size give the right value on every tile.
#include <math.h>

#include "base/numbers.h"
#include "known_answer.h"
#include "sampling.h"
#include "unit.h"

// 1e-9 takes a weight among f16's subnormals, 1e-10 below them, and 1e3 past its largest value.
static const double SCALES[] = {1e-9, 1e-10, 1e3, 0.3, 1e-30, 1e30, 0x1p-140, 5e31};

static double scaled_sum(const void *user, size_t row, size_t col) {
  (void)row;
  return *(const double *)user * (float)SCALES[col % TW_COUNT(SCALES)];
}

static void assert_scaled(const test_device *device, tw_problem problem, double a, double b) {
  problem.n = 24;
  problem.k = 64;
  problem.alpha = 1;
  problem.c.dtype = TW_F32;
  problem.b.layout = TW_COL_MAJOR;
  problem.b_scaling.scales.dtype = TW_F32;
  problem.b_scaling.block_cols = 1;
  host_case host = blank_case(problem);
  fill_case(&host, TW_ROLE_A, a);
  fill_case(&host, TW_ROLE_B, b);
  for (size_t block = 0; block < host.arrays[TW_ROLE_B_SCALES].rows; block++) {
    for (size_t col = 0; col < problem.n; col++)
      host_case_set(&host, TW_ROLE_B_SCALES, 0, block, col, SCALES[col % TW_COUNT(SCALES)]);
  }
  const double sum = 64 * a * b;
  ASSERT_OK(expect_answers(device, &host, scaled_sum, &sum, 1e-5, &failure));
  host_case_release(&host);
}

static void column_scales_of_any_size_are_right_on_every_tile(void **state) {
  tw_problem problem = {.dtype = TW_F16, .b.dtype = TW_I8};
  for (size_t nth = 0; (problem.config = tile_config(*state, nth)); nth++) {
    for (problem.m = 1; problem.m <= 100 && is_sampled(nth, 8); problem.m += 99)
      assert_scaled(*state, problem, 1000, 100);
  }
}

static void scales_for_blocks_of_k_are_right_on_every_tile(void **state) {
  tw_problem problem = {.m = 19, .dtype = TW_BF16, .b.dtype = TW_I8, .b_scaling.block_rows = 32};
  for (size_t nth = 0; (problem.config = tile_config(*state, nth)); nth++) {
    if (is_sampled(nth, 8)) assert_scaled(*state, problem, 1000, 101);
  }
}

// Column e has the exponent e, and codes of 1.5. The activations keep every sum within f32.
enum { EXPONENTS = 256, MXFP4_BYTES = 17, TWO_CODES_OF_1_5 = 0x33 };

static double mxfp4_sum(const void *user, size_t row, size_t col) {
  (void)user;
  return col == 255 ? NAN
                    : (float)(32 * ldexp(1, -6 - (int)(row % 3)) * ldexp(1.5, (int)col - 127));
}

static void every_mxfp4_exponent_is_right_on_every_tile(void **state) {
  tw_problem problem = {.m = 19,
                        .n = EXPONENTS,
                        .k = 32,
                        .alpha = 1,
                        .dtype = TW_F16,
                        .b = {.layout = TW_COL_MAJOR, .dtype = TW_MXFP4},
                        .c.dtype = TW_F32};
  for (size_t nth = 0; (problem.config = tile_config(*state, nth)); nth++) {
    if (!is_sampled(nth, 8)) continue;
    host_case host = blank_case(problem);
    for (size_t at = 0; at < problem.m * 32; at++)
      host_case_set(&host, TW_ROLE_A, 0, at / 32, at % 32, ldexp(1, -6 - (int)(at / 32 % 3)));
    for (size_t col = 0; col < EXPONENTS; col++) {
      uint8_t *block = host.arrays[TW_ROLE_B].bytes + host_case_slice(&host, TW_ROLE_B, 0, col);
      memset(block, TWO_CODES_OF_1_5, MXFP4_BYTES);
      block[0] = (uint8_t)col;
    }
    ASSERT_OK(expect_answers(*state, &host, mxfp4_sum, NULL, 0, &failure));
    host_case_release(&host);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(column_scales_of_any_size_are_right_on_every_tile),
      cmocka_unit_test(scales_for_blocks_of_k_are_right_on_every_tile),
      cmocka_unit_test(every_mxfp4_exponent_is_right_on_every_tile),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
