#include "formats.h"

#include <math.h>

typedef struct narrow_float {
  int exponent_bits, mantissa_bits;
  double largest;
} narrow_float;

static const narrow_float NARROW[TW_MXFP4 + 1] = {
    [TW_F16] = {5, 10, 65504},
    [TW_BF16] = {8, 7, 0x1.FEp127},
    [TW_E4M3] = {4, 3, 448},
    [TW_E5M2] = {5, 2, 57344},
};

static const size_t BYTES_PER_256[TW_MXFP4 + 1] = {
    [TW_F32] = 1024, [TW_F64] = 2048, [TW_F16] = 512,  [TW_BF16] = 512, [TW_E4M3] = 256,
    [TW_E5M2] = 256, [TW_I8] = 256,   [TW_U8] = 256,   [TW_I32] = 1024, [TW_I4] = 128,
    [TW_U4] = 128,   [TW_I2] = 64,    [TW_U2] = 64,    [TW_E2M1] = 128, [TW_Q8_0] = 272,
    [TW_Q4_0] = 144, [TW_Q4_1] = 160, [TW_Q4_K] = 144, [TW_Q6_K] = 210, [TW_MXFP4] = 136,
};

static const double E2M1[16] = {0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6};

size_t format_bytes(tw_dtype dtype, size_t elements) {
  return elements * BYTES_PER_256[dtype] / 256;
}
bool format_is_packed(tw_dtype dtype) { return dtype >= TW_I4; }
bool format_is_ggml(tw_dtype dtype) { return dtype >= TW_Q8_0; }
bool format_is_integer(tw_dtype dtype) {
  return dtype == TW_I8 || dtype == TW_U8 || dtype == TW_I32;
}

static int bias_of(narrow_float type) { return (1 << (type.exponent_bits - 1)) - 1; }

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

static double half_at(const uint8_t *bytes) {
  return read_narrow(TW_F16, bytes[0] + 256 * bytes[1]);
}

static int split_nibble(const uint8_t *qs, size_t i) {
  return i < 16 ? qs[i] & 15 : qs[i - 16] >> 4;
}

static double read_q4_k(const uint8_t *block, size_t i) {
  const uint8_t *s = block + 4;
  const size_t g = i / 32;
  const int scale = g < 4 ? s[g] % 64 : s[g + 4] % 16 + s[g - 4] / 64 * 16;
  const int min = g < 4 ? s[g + 4] % 64 : s[g + 4] / 16 + s[g] / 64 * 16;
  const int both = block[16 + 32 * (g / 2) + i % 32];
  const int code = g % 2 ? both / 16 : both % 16;
  return half_at(block) * scale * code - half_at(block + 2) * min;
}

// Each half of the block has 64 bytes of low nibbles and 32 of high bits, for four quarters.
static double read_q6_k(const uint8_t *block, size_t i) {
  const size_t half = i / 128;
  const size_t quarter = i % 128 / 32;
  const int lows = block[64 * half + 32 * (quarter % 2) + i % 32];
  const int highs = block[128 + 32 * half + i % 32];
  const int code = (quarter < 2 ? lows % 16 : lows / 16) + 16 * (highs >> 2 * quarter & 3);
  return half_at(block + 208) * (int8_t)block[192 + i / 16] * (code - 32);
}

static double read_packed(tw_dtype dtype, const uint8_t *slice, size_t index) {
  if (dtype == TW_I2 || dtype == TW_U2) {
    const int code = slice[index / 4] >> 2 * (index % 4) & 3;
    return dtype == TW_I2 && code >= 2 ? code - 4 : code;
  }
  if (!format_is_ggml(dtype)) {
    const int code = slice[index / 2] >> 4 * (index % 2) & 15;
    if (dtype == TW_E2M1) return E2M1[code];
    return dtype == TW_I4 && code >= 8 ? code - 16 : code;
  }
  const size_t i = index % (dtype == TW_Q4_K || dtype == TW_Q6_K ? 256 : 32);
  const uint8_t *block = slice + format_bytes(dtype, index - i);
  if (dtype == TW_Q8_0) return half_at(block) * (int8_t)block[2 + i];
  if (dtype == TW_Q4_0) return half_at(block) * (split_nibble(block + 2, i) - 8);
  if (dtype == TW_Q4_1) return half_at(block) * split_nibble(block + 4, i) + half_at(block + 2);
  if (dtype == TW_Q4_K) return read_q4_k(block, i);
  if (dtype == TW_Q6_K) return read_q6_k(block, i);
  return block[0] == 255 ? NAN : ldexp(E2M1[split_nibble(block + 1, i)], block[0] - 127);
}

double format_read(tw_dtype dtype, const uint8_t *slice, size_t index) {
  if (format_is_packed(dtype)) return read_packed(dtype, slice, index);
  if (dtype == TW_F32) return ((const float *)slice)[index];
  if (dtype == TW_F64) return ((const double *)slice)[index];
  if (dtype == TW_I32) return ((const int32_t *)slice)[index];
  if (dtype == TW_I8) return (int8_t)slice[index];
  if (dtype == TW_U8) return slice[index];
  if (dtype == TW_E4M3 || dtype == TW_E5M2) return read_narrow(dtype, slice[index]);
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
  if (dtype == TW_E4M3 || dtype == TW_E5M2) value = clamp(value, -type.largest, type.largest);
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
