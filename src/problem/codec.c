#include "problem/codec.h"

#include <math.h>
#include <string.h>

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
static int least_exponent(const tw_number_format *format) {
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

static double decode_float(const tw_number_format *format, uint32_t code) {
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

static uint32_t encode_float(const tw_number_format *format, double value) {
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
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  if (info->ggml) {
    return info->ggml->decode(bytes + index / info->block_elements * info->block_bytes,
                              index % info->block_elements);
  }
  const tw_number_format *format = &info->number;
  const uint32_t code = load_code(format->bits, bytes, index);
  if (format->mantissa_bits) return decode_float(format, code);
  return code + (code > format->highest) * 2 * format->lowest;
}

void tw_encode(tw_dtype dtype, void *slice, size_t index, double value) {
  const tw_number_format *format = &tw_dtype_info_of(dtype)->number;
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
  *lowest = tw_dtype_info_of(dtype)->number.lowest;
  *highest = tw_dtype_info_of(dtype)->number.highest;
}
