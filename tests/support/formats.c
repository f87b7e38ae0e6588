#include "formats.h"

#include <float.h>
#include <math.h>

#include "problem/dtype.h"

typedef struct narrow_float {
  int exponent_bits, mantissa_bits;
  double largest;
} narrow_float;

static const narrow_float NARROW[TW_DTYPE_COUNT] = {
    [TW_F16] = {5, 10, 65504},
    [TW_BF16] = {8, 7, 0x1.FEp127},
    [TW_E4M3] = {4, 3, 448},
    [TW_E5M2] = {5, 2, 57344},
};

static const struct {
  const char *name;
  size_t bytes_per_256, block_elements;
} FORMATS[] = {
    [TW_F32] = {"f32", 1024, 1},
    [TW_F64] = {"f64", 2048, 1},
    [TW_F16] = {"f16", 512, 1},
    [TW_BF16] = {"bf16", 512, 1},
    [TW_E4M3] = {"e4m3", 256, 1},
    [TW_E5M2] = {"e5m2", 256, 1},
    [TW_I8] = {"i8", 256, 1},
    [TW_U8] = {"u8", 256, 1},
    [TW_I32] = {"i32", 1024, 1},
    [TW_I4] = {"i4", 128, 2},
    [TW_U4] = {"u4", 128, 2},
    [TW_I2] = {"i2", 64, 4},
    [TW_U2] = {"u2", 64, 4},
    [TW_E2M1] = {"e2m1", 128, 2},
    [TW_Q8_0] = {"q8_0", 272, 32},
    [TW_Q4_0] = {"q4_0", 144, 32},
    [TW_Q4_1] = {"q4_1", 160, 32},
    [TW_Q4_K] = {"q4_k", 144, 256},
    [TW_Q6_K] = {"q6_k", 210, 256},
    [TW_MXFP4] = {"mxfp4", 136, 32},
    [TW_Q5_0] = {"q5_0", 176, 32},
    [TW_Q5_1] = {"q5_1", 192, 32},
    [TW_Q2_K] = {"q2_k", 84, 256},
    [TW_Q3_K] = {"q3_k", 110, 256},
    [TW_Q5_K] = {"q5_k", 176, 256},
    [TW_IQ4_NL] = {"iq4_nl", 144, 32},
    [TW_IQ4_XS] = {"iq4_xs", 136, 256},
};

static const double E2M1[16] = {0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6};

const char *format_name(tw_dtype dtype) { return FORMATS[dtype].name; }
size_t format_block_elements(tw_dtype dtype) { return FORMATS[dtype].block_elements; }
size_t format_bytes(tw_dtype dtype, size_t elements) {
  return elements * FORMATS[dtype].bytes_per_256 / 256;
}
size_t format_unit_bytes(tw_dtype dtype) {
  return format_is_packed(dtype) ? 1 : format_bytes(dtype, 1);
}
bool format_is_packed(tw_dtype dtype) { return dtype >= TW_I4; }
bool format_is_ggml(tw_dtype dtype) { return dtype >= TW_Q8_0; }
bool format_is_integer(tw_dtype dtype) {
  return dtype == TW_I8 || dtype == TW_U8 || dtype == TW_I32;
}

static int bias_of(narrow_float type) { return (1 << (type.exponent_bits - 1)) - 1; }

bool format_is_fp8(tw_dtype dtype) { return dtype == TW_E4M3 || dtype == TW_E5M2; }

format_range format_range_of(tw_dtype dtype) {
  if (dtype == TW_F32) return (format_range){FLT_TRUE_MIN, FLT_MIN, FLT_MAX};
  if (dtype == TW_F64) return (format_range){DBL_TRUE_MIN, DBL_MIN, DBL_MAX};
  const narrow_float type = NARROW[dtype];
  if (type.largest == 0) return (format_range){0};
  const double normal = ldexp(1, 1 - bias_of(type));
  return (format_range){ldexp(normal, -type.mantissa_bits), normal, type.largest};
}

static double read_narrow(tw_dtype dtype, int bits) {
  const narrow_float type = NARROW[dtype];
  const int one = 1 << type.mantissa_bits;
  const int all_ones = (1 << type.exponent_bits) - 1;
  const int mantissa = bits % one;
  const int exponent = bits / one & all_ones;
  const double sign = bits / one > all_ones ? -1 : 1;
  if (dtype == TW_E4M3 && exponent == all_ones && mantissa == 7) return NAN;
  if (dtype != TW_E4M3 && exponent == all_ones) return mantissa ? NAN : sign * INFINITY;
  if (exponent == 0) return sign * ldexp((double)mantissa / one, 1 - bias_of(type));
  return sign * ldexp(1 + (double)mantissa / one, exponent - bias_of(type));
}

static double read_sub_byte(tw_dtype dtype, const uint8_t *slice, size_t index) {
  if (dtype == TW_I2 || dtype == TW_U2) {
    const int code = slice[index / 4] >> 2 * (index % 4) & 3;
    return dtype == TW_I2 && code >= 2 ? code - 4 : code;
  }
  const int code = slice[index / 2] >> 4 * (index % 2) & 15;
  if (dtype == TW_E2M1) return E2M1[code];
  return dtype == TW_I4 && code >= 8 ? code - 16 : code;
}

double format_read(tw_dtype dtype, const uint8_t *slice, size_t index) {
  if (format_is_ggml(dtype)) {
    const format_parts parts = format_read_parts(dtype, slice, index);
    return parts.code * parts.scale + parts.minimum;
  }
  if (format_is_packed(dtype)) return read_sub_byte(dtype, slice, index);
  if (dtype == TW_F32) return ((const float *)slice)[index];
  if (dtype == TW_F64) return ((const double *)slice)[index];
  if (dtype == TW_I32) return ((const int32_t *)slice)[index];
  if (dtype == TW_I8) return (int8_t)slice[index];
  if (dtype == TW_U8) return slice[index];
  if (format_is_fp8(dtype)) return read_narrow(dtype, slice[index]);
  return read_narrow(dtype, ((const uint16_t *)slice)[index]);
}

static double clamp(double value, double lowest, double highest) {
  return fmin(fmax(value, lowest), highest);
}

static int exponent_of(narrow_float type, double value) {
  return (int)fmax(logb(value), 1 - bias_of(type));
}

double format_round(tw_dtype dtype, double value) {
  if (isnan(value)) return format_is_integer(dtype) ? 0 : value;
  if (dtype == TW_F64) return value;
  if (dtype == TW_F32) return (float)value;
  if (dtype == TW_I8) return rint(clamp(value, -128, 127));
  if (dtype == TW_U8) return rint(clamp(value, 0, 255));
  if (dtype == TW_I32) return rint(clamp(value, INT32_MIN, INT32_MAX));
  const narrow_float type = NARROW[dtype];
  if (format_is_fp8(dtype)) value = clamp(value, -type.largest, type.largest);
  if (isinf(value)) return value;
  const double step = ldexp(1, exponent_of(type, value) - type.mantissa_bits);
  const double rounded = rint(value / step) * step;
  return fabs(rounded) > type.largest ? rounded * INFINITY : rounded;
}

static int narrow_bits(narrow_float type, double rounded) {
  const int sign = 1 << (type.exponent_bits + type.mantissa_bits);
  const int one = 1 << type.mantissa_bits;
  if (isnan(rounded)) return sign - 1;
  int bits = sign - one;
  if (!isinf(rounded)) {
    const int exponent = exponent_of(type, rounded);
    bits = (exponent + bias_of(type) - 1) * one + (int)(ldexp(fabs(rounded), -exponent) * one);
  }
  return signbit(rounded) ? sign + bits : bits;
}

void format_write(tw_dtype dtype, uint8_t *slice, size_t index, double value) {
  const double rounded = format_round(dtype, value);
  if (dtype == TW_F32)
    ((float *)slice)[index] = (float)rounded;
  else if (dtype == TW_F64)
    ((double *)slice)[index] = rounded;
  else if (dtype == TW_I32)
    ((int32_t *)slice)[index] = (int32_t)rounded;
  else if (format_is_integer(dtype))
    slice[index] = (uint8_t)(int)rounded;
  else if (format_bytes(dtype, 1) == 1)
    slice[index] = (uint8_t)narrow_bits(NARROW[dtype], rounded);
  else
    ((uint16_t *)slice)[index] = (uint16_t)narrow_bits(NARROW[dtype], rounded);
}
