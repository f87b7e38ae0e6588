#include <math.h>

#include <tilewright/dtype.h>

#include "unit.h"

static double through(tw_dtype dtype, double value) {
  unsigned char stored[sizeof value];
  ASSERT_OK(tw_convert(TW_F64, &value, dtype, stored, 1, &failure));
  ASSERT_OK(tw_convert(dtype, stored, TW_F64, &value, 1, &failure));
  return value;
}

static void every_type_has_a_name_and_a_size(void **state) {
  (void)state;
  tw_dtype dtype = TW_F32;
  for (; tw_dtype_name(dtype); dtype++) {
    assert_int_equal(tw_dtype_named(tw_dtype_name(dtype)), dtype);
    assert_int_equal(tw_dtype_size(dtype, tw_dtype_block_length(dtype)), tw_dtype_size(dtype, 1));
  }
  assert_true(dtype > TW_IQ4_XS);
  assert_int_equal(tw_dtype_size(dtype, 1), 0);
  assert_null(tw_dtype_name(TW_DTYPE_DEFAULT));
  assert_int_equal(tw_dtype_named("Q4_K"), TW_Q4_K);
  assert_int_equal(tw_dtype_named("f128"), TW_DTYPE_DEFAULT);
  assert_int_equal(tw_dtype_size(TW_I4, 5), 3);
  assert_int_equal(tw_dtype_size(TW_Q4_0, 64), 36);
  assert_true(tw_dtype_has_scales(TW_MXFP4) && !tw_dtype_has_scales(TW_E2M1));
}

static void a_value_that_rounds_into_range_is_kept(void **state) {
  (void)state;
  assert_true(through(TW_F16, 65519) == 65504);
  assert_true(through(TW_F16, 2049) == 2048);
  assert_true(through(TW_E4M3, -464) == -448);
  assert_true(through(TW_E2M1, 6.9) == 6);
  assert_true(through(TW_I4, -8) == -8);
  assert_true(through(TW_F32, 1e-60) == 0);
  assert_true(through(TW_BF16, -INFINITY) == -INFINITY);
  assert_true(isnan(through(TW_E4M3, NAN)));
}

static void nothing_saturates(void **state) {
  (void)state;
  static const struct {
    tw_dtype dtype;
    double value;
    const char *result;
  } CASES[] = {
      {TW_F32, 1e39, "inf in f32"},  {TW_F16, 65520, "inf in f16"}, {TW_BF16, -3.4e38, "-inf"},
      {TW_E4M3, 465, "448 in e4m3"}, {TW_E4M3, INFINITY, "448"},    {TW_E5M2, 61440, "57344"},
      {TW_E5M2, INFINITY, "57344"},  {TW_E2M1, 7, "6 in e2m1"},     {TW_E2M1, NAN, "0 in e2m1"},
      {TW_I8, 128, "127 in i8"},     {TW_U8, -1, "0 in u8"},        {TW_I8, 0.5, "0 in i8"},
      {TW_I32, NAN, "0 in i32"},     {TW_U2, 4, "element 1 is 4"},
  };
  for (size_t nth = 0; nth < sizeof CASES / sizeof *CASES; nth++) {
    const double values[] = {1, CASES[nth].value};
    double stored[2];
    ASSERT_FAILS(tw_convert(TW_F64, values, CASES[nth].dtype, stored, 2, &failure),
                 TW_INVALID_ARGUMENT, CASES[nth].result);
  }
}

static void blocks_are_quantised_and_decoded(void **state) {
  (void)state;
  enum { LENGTH = 512 };
  float values[LENGTH], decoded[LENGTH], blocks[LENGTH];
  for (int nth = 0; nth < LENGTH; nth++) values[nth] = sinf((float)nth);
  for (tw_dtype dtype = TW_F32; tw_dtype_name(dtype); dtype++) {
    if (!tw_dtype_has_scales(dtype)) continue;
    ASSERT_OK(tw_convert(TW_F32, values, dtype, blocks, LENGTH, &failure));
    ASSERT_OK(tw_convert(dtype, blocks, TW_F32, decoded, LENGTH, &failure));
    for (int nth = 0; nth < LENGTH; nth++) assert_true(fabsf(decoded[nth] - values[nth]) < 0.4F);
    ASSERT_FAILS(tw_convert(TW_F32, values, dtype, blocks, 33, &failure), TW_INVALID_ARGUMENT,
                 "whole blocks");
  }
  values[40] = 1e30F;
  ASSERT_FAILS(tw_convert(TW_F32, values, TW_Q8_0, blocks, LENGTH, &failure), TW_INVALID_ARGUMENT,
               "elements 32 to 63");
  values[3] = NAN;
  ASSERT_FAILS(tw_convert(TW_F32, values, TW_Q8_0, blocks, LENGTH, &failure), TW_INVALID_ARGUMENT,
               "element 3 is");
}

static void a_wrong_call_is_refused(void **state) {
  (void)state;
  float value = 0;
  ASSERT_FAILS(tw_convert(TW_DTYPE_DEFAULT, &value, TW_F16, &value, 1, &failure),
               TW_INVALID_ARGUMENT, "from_dtype");
  ASSERT_FAILS(tw_convert(TW_F32, &value, TW_F16, NULL, 1, &failure), TW_INVALID_ARGUMENT,
               "to is NULL");
  ASSERT_OK(tw_convert(TW_F32, NULL, TW_F16, NULL, 0, &failure));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_type_has_a_name_and_a_size),
      cmocka_unit_test(a_value_that_rounds_into_range_is_kept),
      cmocka_unit_test(nothing_saturates),
      cmocka_unit_test(blocks_are_quantised_and_decoded),
      cmocka_unit_test(a_wrong_call_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
