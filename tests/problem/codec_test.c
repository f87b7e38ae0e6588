// Holds the library's codec and the tests' own formats to known bytes, and to each other.
#include "problem/codec.h"
#include "problem/ggml.h"

#include <math.h>

#include "base/numbers.h"
#include "base/random.h"
#include "formats.h"
#include "unit.h"

// Worked out from each format's definition.
static const struct {
  tw_dtype dtype;
  uint8_t bytes[210];
  struct {
    size_t index;
    double value;
  } known[4];
} KNOWN[] = {
    // clang-format off
    {TW_F16, {0x00, 0x3C, 0xFF, 0xFB, 0x01, 0x00, 0x00, 0x7C}, {{0, 1}, {1, -65504}, {2, 0x1p-24}, {3, INFINITY}}},
    {TW_BF16, {0x80, 0x3F, 0x49, 0xC0, 0x01, 0x00, 0xFF, 0x7F}, {{0, 1}, {1, -3.140625}, {2, 0x1p-133}, {3, NAN}}},
    {TW_E4M3, {0x38, 0xFE, 0x03, 0x7F}, {{0, 1}, {1, -448}, {2, 0x3p-9}, {3, NAN}}},
    {TW_E5M2, {0x3C, 0x7B, 0x01, 0xFC}, {{0, 1}, {1, 57344}, {2, 0x1p-16}, {3, -INFINITY}}},
    {TW_I4, {0x8F, 0x07}, {{0, -1}, {1, -8}, {2, 7}, {3, 0}}},
    {TW_U4, {0x8F, 0x07}, {{0, 15}, {1, 8}, {2, 7}, {3, 0}}},
    {TW_I2, {0x9C}, {{0, 0}, {1, -1}, {2, 1}, {3, -2}}},
    {TW_U2, {0x9C}, {{0, 0}, {1, 3}, {2, 1}, {3, 2}}},
    {TW_E2M1, {0xD3, 0x71}, {{0, 1.5}, {1, -3}, {2, 0.5}, {3, 6}}},
    // d = 0.5
    {TW_Q8_0, {0x00, 0x38, 0x01, 0xFE, [33] = 0x80}, {{0, 0.5}, {1, -1}, {2, 0}, {31, -64}}},
    // d = 2
    {TW_Q4_0, {0x00, 0x40, 0xF0, [17] = 0x39}, {{0, -16}, {16, 14}, {15, 2}, {31, -10}}},
    // d = 0.25, m = -1
    {TW_Q4_1, {0x00, 0x34, 0x00, 0xBC, 0x00, 0xA3}, {{0, -1}, {1, -0.25}, {16, -1}, {17, 1.5}}},
    // The scale is 4.
    {TW_MXFP4, {129, 0xF1, 0x00, 0x95}, {{0, 2}, {16, -24}, {2, 12}, {18, -2}}},
    // d = 1, dmin = 0.5; group 1 has scale 3 and min 4, group 5 has scale 33 and min 18.
    {TW_Q4_K, {0x00, 0x3C, 0x00, 0x38, [5] = 0x83, [9] = 0x44, [13] = 0x21, [18] = 0x70, [85] = 0x2F},
     {{32, -2}, {34, 3 * 7 - 2}, {133, 0}, {165, 33 * 2 - 9}}},
    // d = 0.5; groups 0, 6 and 11 have scales 2, -3 and 5; the codes are 0, 55, 25 and 44.
    {TW_Q6_K, {[1] = 0x07, [33] = 0x90, [116] = 0x0C, [129] = 0x43, [180] = 0x08,
               [192] = 2, [198] = 0xFD, [203] = 5, [209] = 0x38},
     {{0, -32}, {1, 23}, {97, 10.5}, {180, 30}}},
    // clang-format on
};

static void assert_same(tw_dtype dtype, double got, double expected) {
  if (got == expected || (isnan(got) && isnan(expected))) return;
  fail_msg("%s: %a is not %a", tw_dtype_info_of(dtype)->name, got, expected);
}

static void known_bytes_decode_to_their_values(void **state) {
  (void)state;
  for (size_t nth = 0; nth < TW_COUNT(KNOWN); nth++) {
    const tw_dtype dtype = KNOWN[nth].dtype;
    for (size_t at = 0; at < 4; at++) {
      const size_t index = KNOWN[nth].known[at].index;
      assert_same(dtype, tw_decode(dtype, KNOWN[nth].bytes, index), KNOWN[nth].known[at].value);
      assert_same(dtype, format_read(dtype, KNOWN[nth].bytes, index), KNOWN[nth].known[at].value);
    }
  }
}

static void both_decoders_agree_on_any_bytes(void **state) {
  (void)state;
  enum { COUNT = 1 << 16 };
  static uint64_t words[COUNT];
  uint64_t random = 1;
  for (size_t nth = 0; nth < COUNT; nth++) words[nth] = tw_random(&random);
  for (int dtype = TW_F32; dtype < TW_DTYPE_COUNT; dtype++) {
    if (tw_dtype_is_complex(dtype)) continue;
    for (size_t index = 0; index < COUNT; index++) {
      assert_same(dtype, tw_decode(dtype, words, index),
                  format_read(dtype, (const uint8_t *)words, index));
    }
  }
}

static void assert_rounds(tw_dtype dtype, double value, double expected) {
  assert_same(dtype, tw_round_to(dtype, value), expected);
  uint64_t element = 0;
  format_write(dtype, (uint8_t *)&element, 0, value);
  assert_same(dtype, format_read(dtype, (const uint8_t *)&element, 0), expected);
}

static void ties_go_to_the_even_neighbour(void **state) {
  (void)state;
  for (tw_dtype dtype = TW_F16; dtype <= TW_E5M2; dtype++) {
    for (uint16_t code = 0; isfinite(tw_decode(dtype, &(uint16_t){code + 1}, 0)); code++) {
      const double below = tw_decode(dtype, &code, 0);
      const double above = tw_decode(dtype, &(uint16_t){code + 1}, 0);
      const double tie = (below + above) / 2;
      assert_rounds(dtype, -tie, code % 2 ? -above : -below);
      assert_rounds(dtype, nextafter(tie, 0), below);
      assert_rounds(dtype, nextafter(tie, INFINITY), above);
    }
  }
  assert_rounds(TW_I8, 2.5, 2);
  assert_rounds(TW_I8, -3.5, -4);
}

static void integers_and_fp8_saturate_and_16_bit_floats_overflow(void **state) {
  (void)state;
  assert_rounds(TW_I8, 1e9, 127);
  assert_rounds(TW_U8, -1, 0);
  assert_rounds(TW_I32, -1e30, INT32_MIN);
  assert_rounds(TW_I32, NAN, 0);
  assert_rounds(TW_E4M3, 1000, 448);
  assert_rounds(TW_E5M2, -INFINITY, -57344);
  assert_rounds(TW_F16, 65519, 65504);
  assert_rounds(TW_F16, 65520, INFINITY);
  assert_rounds(TW_BF16, -1e300, -INFINITY);
  for (tw_dtype dtype = TW_F32; dtype <= TW_E5M2; dtype++) assert_rounds(dtype, NAN, NAN);
}

static void quantising_errs_by_about_half_a_step(void **state) {
  (void)state;
  static const double WORST[TW_DTYPE_COUNT] = {
      [TW_I4] = 0.5,     [TW_E2M1] = 0.25,   [TW_Q8_0] = 0.005, [TW_Q4_0] = 0.072,
      [TW_Q4_1] = 0.07,  [TW_Q4_K] = 0.07,   [TW_Q6_K] = 0.017, [TW_MXFP4] = 0.125,
      [TW_Q5_0] = 0.034, [TW_Q5_1] = 0.033,  [TW_Q2_K] = 0.34,  [TW_Q3_K] = 0.17,
      [TW_Q5_K] = 0.034, [TW_IQ4_NL] = 0.11, [TW_IQ4_XS] = 0.11};
  float values[1024] = {0};
  uint64_t random = 1;
  for (size_t index = 256; index < TW_COUNT(values); index++) {
    values[index] = (float)tw_random_real(&random, -1, 1) / (float)(1 + index / 32 % 3);
  }
  for (int dtype = TW_F32; dtype < TW_DTYPE_COUNT; dtype++) {
    if (WORST[dtype] == 0) continue;
    uint8_t bytes[2 * TW_COUNT(values)] = {0};
    tw_quantise(dtype, values, TW_COUNT(values), bytes);
    for (size_t index = 0; index < TW_COUNT(values); index++) {
      const double got = format_read(dtype, bytes, index);
      if (!(fabs(got - values[index]) <= WORST[dtype])) assert_same(dtype, got, values[index]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(known_bytes_decode_to_their_values),
      cmocka_unit_test(both_decoders_agree_on_any_bytes),
      cmocka_unit_test(ties_go_to_the_even_neighbour),
      cmocka_unit_test(integers_and_fp8_saturate_and_16_bit_floats_overflow),
      cmocka_unit_test(quantising_errs_by_about_half_a_step),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
