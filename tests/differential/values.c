#include "values.h"

#include "dice.h"
#include "formats.h"

// How one array's values are drawn. Integers lie between `low` and `high`, and so do the exponents
// of other numbers.
typedef struct mix {
  bool whole;
  int64_t low, high;
  bool positive;    // errors then add up, where mixed signs would let them cancel
  size_t sparsity;  // one value in so many is not zero: a short bound holds even for a deep k
} mix;

static mix whole_range_of(tw_dtype dtype) {
  static const int64_t RANGES[][2] = {
      [TW_I8] = {-128, 127}, [TW_U8] = {0, 255}, [TW_I32] = {INT32_MIN, INT32_MAX},
      [TW_I4] = {-8, 7},     [TW_U4] = {0, 15},  [TW_I2] = {-2, 1},
      [TW_U2] = {0, 3},
  };
  const bool is_listed = dtype < TW_COUNT(RANGES) && RANGES[dtype][1];
  return is_listed ? (mix){true, RANGES[dtype][0], RANGES[dtype][1]} : (mix){true, -3, 3};
}

// All of a range, or a narrow part of it: the top, the bottom, or one anywhere.
static mix draw_part(dice *roll, mix range, int64_t width) {
  const size_t kind = below(roll, 6);
  if (kind == 0) return range;
  const int64_t anywhere = tw_random_between(roll, range.low, range.high - width);
  range.low = kind == 1 ? range.low : kind == 2 ? range.high - width : anywhere;
  range.high = range.low + width;
  return range;
}

static mix draw_integer_mix(dice *roll, tw_dtype dtype, bool extreme) {
  const mix range = whole_range_of(dtype);
  if (extreme) return draw_part(roll, range, (range.high - range.low) / 8);
  return (mix){true, TW_MAX(range.low, -1000), TW_MIN(range.high, 1000)};
}

static mix draw_float_mix(dice *roll, tw_dtype dtype, bool extreme) {
  const format_range range = format_range_of(dtype);
  const mix exponents = {false, ilogb(range.smallest), ilogb(range.largest)};
  mix result = one_in(roll, 6) ? whole_range_of(dtype) : (mix){false, -3, 0};
  if (extreme) result = draw_part(roll, exponents, 3);
  result.positive = one_in(roll, 3);
  return result;
}

static mix draw_mix(dice *roll, tw_dtype dtype, bool extreme) {
  return format_is_integer(dtype) ? draw_integer_mix(roll, dtype, extreme)
                                  : draw_float_mix(roll, dtype, extreme);
}

static double draw_value(dice *roll, const mix *values, double largest) {
  if (values->sparsity && !one_in(roll, values->sparsity)) return 0;
  const int64_t drawn = tw_random_between(roll, values->low, values->high);
  if (values->whole) return (double)drawn;
  const double size = fmin(ldexp(tw_random_real(roll, 1, 2), (int)drawn), largest);
  return values->positive || one_in(roll, 2) ? size : -size;
}

// A NaN with only its lowest bit set turns into infinity if its mantissa is cut short.
static void write_faint_nan(tw_dtype dtype, uint8_t *slice, size_t index) {
  format_write(dtype, slice, index, dtype == TW_E4M3 ? NAN : INFINITY);
  const size_t bytes = format_bytes(dtype, 1);
  if (bytes == 8) ((uint64_t *)slice)[index] |= 1;
  if (bytes == 4) ((uint32_t *)slice)[index] |= 1;
  if (bytes == 2) ((uint16_t *)slice)[index] |= 1;
  if (dtype == TW_E5M2) slice[index] = 0x7D;
}

static void write_special(dice *roll, tw_dtype dtype, uint8_t *slice, size_t index) {
  const format_range range = format_range_of(dtype);
  const double specials[] = {INFINITY,      INFINITY,       NAN, range.largest,
                             range.largest, range.smallest, 0};
  const double special = ONE_OF(roll, specials);
  if (one_in(roll, 8))
    write_faint_nan(dtype, slice, index);
  else
    format_write(dtype, slice, index, one_in(roll, 2) ? special : -special);
}

static void fill_dense(dice *roll, const mix *values, tw_dtype dtype, uint8_t *slice,
                       size_t length) {
  const double largest = format_range_of(dtype).largest;
  for (size_t at = 0; at < length; at++)
    format_write(dtype, slice, at, draw_value(roll, values, largest));
}

// The codes are random bits, and `scales` is the mix of a block's f16 scales or of its exponent.
static void fill_packed(dice *roll, const mix *scales, tw_dtype dtype, uint8_t *slice,
                        size_t length) {
  for (size_t at = 0; at < format_bytes(dtype, length); at++) slice[at] = (uint8_t)tw_random(roll);
  for (size_t at = 0; format_is_ggml(dtype) && at < length; at += format_block_elements(dtype)) {
    uint8_t *block = slice + format_bytes(dtype, at);
    const format_halves halves = format_halves_of(dtype);
    if (dtype == TW_MXFP4) block[0] = (uint8_t)draw_value(roll, scales, 0);
    fill_dense(roll, scales, TW_F16, block + halves.first_byte, halves.count);
  }
}

static mix draw_block_mix(dice *roll, tw_dtype dtype, bool extreme) {
  if (dtype == TW_MXFP4)
    return extreme ? draw_part(roll, (mix){true, 0, 254}, 4) : (mix){true, 120, 128};
  return extreme ? draw_float_mix(roll, TW_F16, true) : (mix){false, -11, -6};
}

static mix draw_role_mix(dice *roll, const host_case *host, tw_role role, bool extreme) {
  const tw_dtype dtype = host->arrays[role].dtype;
  if (format_is_packed(dtype)) return draw_block_mix(roll, dtype, extreme);
  const bool is_zero_point = role == TW_ROLE_A_ZERO_POINTS || role == TW_ROLE_B_ZERO_POINTS;
  if (is_zero_point && !one_in(roll, 4))
    return whole_range_of(
        host->arrays[role == TW_ROLE_A_ZERO_POINTS ? TW_ROLE_A : TW_ROLE_B].dtype);
  mix values = draw_mix(roll, dtype, extreme);
  if (role <= TW_ROLE_B && one_in(roll, 5)) values.sparsity = 2 + host->spec.problem.k / 8;
  return values;
}

static void add_special(dice *roll, host_case *host, tw_role role) {
  const case_array *array = &host->arrays[role];
  const size_t batch = below(roll, host->batch[0] * host->batch[1]);
  const size_t nth = below(roll, case_array_slices(array));
  uint8_t *slice = array->bytes + host_case_slice(host, role, batch, nth);
  const size_t length = case_array_slice_length(array);
  // Edges are where a value meets the zeros that pad a tile.
  const size_t index = one_in(roll, 3) ? length - 1 : below(roll, length);
  if (format_is_ggml(array->dtype)) {
    const size_t first = index - index % format_block_elements(array->dtype);
    uint8_t *block = slice + format_bytes(array->dtype, first);
    if (array->dtype == TW_MXFP4)
      block[0] = 255;
    else
      write_special(roll, TW_F16, block + format_halves_of(array->dtype).first_byte, 0);
  } else if (format_range_of(array->dtype).largest > 0) {
    write_special(roll, array->dtype, slice, index);
  }
}

static void fill_role(dice *roll, host_case *host, tw_role role, const mix *values) {
  const case_array *array = &host->arrays[role];
  for (size_t batch = 0; batch < host->batch[0] * host->batch[1]; batch++) {
    for (size_t nth = 0; nth < case_array_slices(array); nth++) {
      uint8_t *slice = array->bytes + host_case_slice(host, role, batch, nth);
      (format_is_packed(array->dtype) ? fill_packed : fill_dense)(roll, values, array->dtype, slice,
                                                                  case_array_slice_length(array));
    }
  }
}

void draw_values(host_case *host) {
  dice *roll = &(dice){host->spec.seed};
  const bool has_extremes = !one_in(roll, 3);
  const bool has_specials = one_in(roll, 3);
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    const case_array *array = &host->arrays[role];
    if (!array->dtype || !array->rows || !array->cols || !host_case_reads(host, role)) continue;
    // An extreme C or bias would drown the product.
    const bool is_added = role == TW_ROLE_C || role == TW_ROLE_BIAS;
    const bool extreme = has_extremes && one_in(roll, is_added ? 5 : 2);
    const mix values = draw_role_mix(roll, host, role, extreme);
    fill_role(roll, host, role, &values);
    for (size_t count = has_specials ? below(roll, role <= TW_ROLE_B ? 5 : 2) : 0; count; count--)
      add_special(roll, host, role);
  }
}
