#include "problem/codec.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "problem/ggml.h"

typedef struct number_format {
  int bits;
  int mantissa_bits;  // 0 for an integer
  double lowest, highest;
  uint32_t top_code;  // a narrow float's code for `highest`; those above are infinity or NaN
  bool has_infinity;
  bool saturates;
} number_format;

static const number_format FORMATS[TW_DTYPE_COUNT] = {
    [TW_F32] = {32, 23, .lowest = -FLT_MAX, .highest = FLT_MAX},
    [TW_F64] = {64, 52, .lowest = -DBL_MAX, .highest = DBL_MAX},
    [TW_F16] = {16, 10, -65504, 65504, 0x7BFF, .has_infinity = true},
    [TW_BF16] = {16, 7, -0x1.FEp127, 0x1.FEp127, 0x7F7F, .has_infinity = true},
    [TW_E4M3] = {8, 3, -448, 448, 0x7E, .saturates = true},
    [TW_E5M2] = {8, 2, -57344, 57344, 0x7B, .has_infinity = true, .saturates = true},
    [TW_E2M1] = {4, 1, -6, 6, 0x7, .saturates = true},
    [TW_I8] = {8, 0, .lowest = INT8_MIN, .highest = INT8_MAX},
    [TW_U8] = {8, 0, .lowest = 0, .highest = UINT8_MAX},
    [TW_I32] = {32, 0, .lowest = INT32_MIN, .highest = INT32_MAX},
    [TW_I4] = {4, 0, .lowest = -8, .highest = 7},
    [TW_U4] = {4, 0, .lowest = 0, .highest = 15},
    [TW_I2] = {2, 0, .lowest = -2, .highest = 1},
    [TW_U2] = {2, 0, .lowest = 0, .highest = 3},
};

static uint32_t load_code(int bits, const uint8_t *slice, size_t index) {
  if (bits <= 8) return slice[index * bits / 8] >> (index * bits % 8) & ((1U << bits) - 1);
  uint32_t code = 0;
  for (int byte = 0; byte < bits / 8; byte++) {
    code |= (uint32_t)slice[index * (bits / 8) + byte] << 8 * byte;
  }
  return code;
}

static void store_code(int bits, uint8_t *slice, size_t index, uint32_t code) {
  uint8_t *at = slice + index * bits / 8;
  if (bits < 8) {
    const unsigned shift = index * bits % 8;
    const unsigned mask = ((1U << bits) - 1) << shift;
    *at = (*at & ~mask) | (code << shift & mask);
  }
  for (int byte = 0; byte < bits / 8; byte++) at[byte] = (uint8_t)(code >> 8 * byte);
}

// The exponent of a subnormal's last bit.
static int least_exponent(const number_format *format) {
  const int bias = (1 << (format->bits - format->mantissa_bits - 2)) - 1;
  return 1 - bias - format->mantissa_bits;
}

// Much quicker than ldexp, which would dominate the check of a result.
static double power_of_two(int exponent) {
  const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static double decode_float(const number_format *format, uint32_t code) {
  const uint32_t magnitude = code & ((1U << (format->bits - 1)) - 1);
  const int sign = 1 - 2 * (code != magnitude);
  if (magnitude > format->top_code) {
    return format->has_infinity && magnitude == format->top_code + 1 ? sign * INFINITY : NAN;
  }
  const uint32_t exponent = magnitude >> format->mantissa_bits;
  const uint32_t shift = exponent - (exponent > 0);
  const uint32_t significand = magnitude - (shift << format->mantissa_bits);
  return sign * power_of_two(least_exponent(format) + (int)shift) * significand;
}

static uint32_t encode_float(const number_format *format, double value) {
  const uint32_t sign_bit = 1U << (format->bits - 1);
  if (isnan(value)) return format->top_code == sign_bit - 1 ? 0 : sign_bit - 1;
  const double magnitude = fmin(fabs(value), format->highest * (format->saturates ? 1 : 2));
  const int least = least_exponent(format);
  const int wanted = magnitude > 0 ? ilogb(magnitude) - format->mantissa_bits : least;
  const int shift = wanted > least ? wanted - least : 0;
  // A significand that rounds up to the next power of two carries into the exponent.
  uint32_t code = ((uint32_t)shift << format->mantissa_bits) +
                  (uint32_t)nearbyint(magnitude * power_of_two(-least - shift));
  if (code > format->top_code) code = format->top_code + 1;
  return signbit(value) ? code | sign_bit : code;
}

double tw_decode(tw_dtype dtype, const void *slice, size_t index) {
  const uint8_t *bytes = slice;
  if (dtype == TW_F32) {
    float value = 0;
    memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
  }
  if (dtype == TW_F64) {
    double value = 0;
    memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
  }
  const number_format *format = &FORMATS[dtype];
  if (!format->bits) return tw_ggml_decode(dtype, bytes, index);
  const uint32_t code = load_code(format->bits, bytes, index);
  if (format->mantissa_bits) return decode_float(format, code);
  return code + (code > format->highest) * 2 * format->lowest;
}

void tw_encode(tw_dtype dtype, void *slice, size_t index, double value) {
  const number_format *format = &FORMATS[dtype];
  uint8_t *bytes = slice;
  if (dtype == TW_F32) {
    const float narrow = (float)value;
    memcpy(bytes + index * sizeof narrow, &narrow, sizeof narrow);
  } else if (dtype == TW_F64) {
    memcpy(bytes + index * sizeof value, &value, sizeof value);
  } else if (format->mantissa_bits) {
    store_code(format->bits, bytes, index, encode_float(format, value));
  } else {
    const double held = isnan(value) ? 0 : fmin(fmax(value, format->lowest), format->highest);
    store_code(format->bits, bytes, index, (uint32_t)llrint(held));
  }
}

double tw_round_to(tw_dtype dtype, double value) {
  uint8_t element[sizeof(double)] = {0};
  tw_encode(dtype, element, 0, value);
  return tw_decode(dtype, element, 0);
}

void tw_dtype_range(tw_dtype dtype, double *lowest, double *highest) {
  *lowest = FORMATS[dtype].lowest;
  *highest = FORMATS[dtype].highest;
}

void tw_quantise(tw_dtype dtype, const float *values, size_t count, void *slice) {
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  if (info->kind != TW_KIND_BLOCK) {
    for (size_t index = 0; index < count; index++) tw_encode(dtype, slice, index, values[index]);
    return;
  }
  for (size_t nth = 0; nth < count / info->block_elements; nth++) {
    tw_ggml_block block;
    tw_ggml_fit(dtype, values + nth * info->block_elements, &block);
    tw_ggml_pack(dtype, &block, (uint8_t *)slice + nth * info->block_bytes);
  }
}
