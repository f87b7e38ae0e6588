// Converts elements as a kernel's writer would, but refuses what that would saturate.
#include <math.h>
#include <string.h>

#include <tilewright/dtype.h>

#include "base/error.h"
#include "problem/codec.h"
#include "problem/ggml.h"

#define REFUSE(...) TW_FAIL(error, TW_INVALID_ARGUMENT, __VA_ARGS__)

enum { LONGEST_BLOCK = 256 };

// Halving is exact, so this rounds as if the type had one more exponent.
static bool rounds_into_range(tw_dtype dtype, double value, double highest) {
  if (isnan(value)) return isnan(tw_round_to(dtype, value));
  if (isinf(value)) return tw_round_to(dtype, value) == value;
  return fabs(value) <= highest || 2 * fabs(tw_round_to(dtype, value / 2)) <= highest;
}

static tw_status encode_each(tw_dtype from_dtype, const void *from, tw_dtype to_dtype, void *to,
                             size_t count, size_t parts, tw_error *error) {
  const bool is_integer = tw_round_to(to_dtype, 0.5) != 0.5;
  double lowest = 0;
  double highest = 0;
  tw_dtype_range(to_dtype, &lowest, &highest);
  for (size_t index = 0; index < count * parts; index++) {
    const double value = tw_decode(from_dtype, from, index);
    const bool fits = is_integer ? value >= lowest && value <= highest && value == floor(value)
                                 : rounds_into_range(to_dtype, value, highest);
    if (!fits) {
      return REFUSE("element %zu is %.17g, which would become %.10g in %s", index / parts, value,
                    tw_round_to(to_dtype, value), tw_dtype_name(to_dtype));
    }
    tw_encode(to_dtype, to, index, value);
  }
  return TW_OK;
}

static tw_status quantise_blocks(tw_dtype from_dtype, const void *from, tw_dtype to_dtype, void *to,
                                 size_t count, tw_error *error) {
  const size_t length = tw_dtype_block_length(to_dtype);
  const char *name = tw_dtype_name(to_dtype);
  if (count % length) {
    return REFUSE("count is %zu, but %s comes in whole blocks of %zu", count, name, length);
  }
  for (size_t first = 0; first < count; first += length) {
    float values[LONGEST_BLOCK];
    for (size_t nth = 0; nth < length; nth++) {
      const double value = tw_decode(from_dtype, from, first + nth);
      values[nth] = (float)value;
      if (isfinite(values[nth])) continue;
      return REFUSE("element %zu is %.17g, which %s cannot hold", first + nth, value, name);
    }
    tw_quantise(to_dtype, values, length, (char *)to + tw_dtype_size(to_dtype, first));
    if (isfinite(tw_decode(to_dtype, to, first))) continue;
    return REFUSE("elements %zu to %zu overflow the scale of a %s block", first, first + length - 1,
                  name);
  }
  return TW_OK;
}

static tw_status make_complex(tw_dtype from_dtype, const void *from, tw_dtype part, void *to,
                              size_t count, tw_error *error) {
  TW_TRY(encode_each(from_dtype, from, part, to, count, 1, error));
  for (size_t index = count; index-- > 0;) {
    tw_encode(part, to, 2 * index, tw_decode(part, to, index));
    tw_encode(part, to, 2 * index + 1, 0);
  }
  return TW_OK;
}

tw_status tw_convert(tw_dtype from_dtype, const void *from, tw_dtype to_dtype, void *to,
                     size_t count, tw_error *error) {
  if (!tw_dtype_name(from_dtype)) return REFUSE("from_dtype is %d, which is no type", from_dtype);
  if (!tw_dtype_name(to_dtype)) return REFUSE("to_dtype is %d, which is no type", to_dtype);
  if (!count) return TW_OK;
  if (!from || !to) return REFUSE("%s is NULL", from ? "to" : "from");
  const size_t size = tw_dtype_size(to_dtype, count);
  if (from_dtype == to_dtype) {
    memcpy(to, from, size);
    return TW_OK;
  }
  if (tw_dtype_is_complex(from_dtype)) {
    if (tw_dtype_is_complex(to_dtype))
      return encode_each(tw_part_dtype(from_dtype), from, tw_part_dtype(to_dtype), to, count, 2,
                         error);
    return REFUSE("%s would lose its imaginary parts in %s", tw_dtype_name(from_dtype),
                  tw_dtype_name(to_dtype));
  }
  if (tw_dtype_is_complex(to_dtype))
    return make_complex(from_dtype, from, tw_part_dtype(to_dtype), to, count, error);
  if (tw_dtype_has_scales(to_dtype)) {
    return quantise_blocks(from_dtype, from, to_dtype, to, count, error);
  }
  ((char *)to)[size - 1] = 0;  // elements of less than a byte may not fill it
  return encode_each(from_dtype, from, to_dtype, to, count, 1, error);
}
