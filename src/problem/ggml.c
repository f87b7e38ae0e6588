#include "problem/ggml.h"

#include <math.h>
#include <string.h>

#include "problem/codec.h"

enum { E8M0_BIAS = 127, E8M0_NAN = 255 };

static const tw_ggml_format FORMATS[TW_DTYPE_COUNT] = {
    [TW_Q8_0] = {32, -127, 127, 1, 0}, [TW_Q4_0] = {32, -8, 7, 1, 0},
    [TW_Q4_1] = {32, 0, 15, 1, 1},     [TW_Q4_K] = {32, 0, 15, 63, 63},
    [TW_Q6_K] = {16, -32, 31, 127, 0}, [TW_MXFP4] = {32, -6, 6, 1, 0},
};

const tw_ggml_format *tw_ggml_format_of(tw_dtype dtype) { return &FORMATS[dtype]; }

// Where element i's nibble lies, if the low nibbles of `run` bytes come first, then their high
// ones.
static size_t nibble_index(size_t i, size_t run) {
  return 2 * (i / (2 * run) * run + i % run) + i / run % 2;
}

// The same for q6_k's pairs of high bits: four runs of 32 to a byte.
static size_t pair_index(size_t i) { return 4 * (i / 128 * 32 + i % 32) + i / 32 % 4; }

static double decode_q4_k(const uint8_t *block, size_t i) {
  const uint8_t *packed = block + 4 + i / 32 % 4;
  const int scale = i < 128 ? packed[0] & 63 : (packed[8] & 15) | packed[0] >> 6 << 4;
  const int min = i < 128 ? packed[4] & 63 : packed[8] >> 4 | packed[4] >> 6 << 4;
  return tw_decode(TW_F16, block, 0) * scale * tw_decode(TW_U4, block + 16, nibble_index(i, 32)) -
         tw_decode(TW_F16, block, 1) * min;
}

static double decode_q6_k(const uint8_t *block, size_t i) {
  const double low = tw_decode(TW_U4, block, nibble_index(i, 64));
  const double high = tw_decode(TW_U2, block + 128, pair_index(i));
  return tw_decode(TW_F16, block + 208, 0) * (int8_t)block[192 + i / 16] * (16 * high + low - 32);
}

double tw_ggml_decode(tw_dtype dtype, const uint8_t *slice, size_t index) {
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  const uint8_t *block = slice + index / info->block_elements * info->block_bytes;
  const size_t i = index % info->block_elements;
  switch (dtype) {
    case TW_Q8_0:
      return tw_decode(TW_F16, block, 0) * (int8_t)block[2 + i];
    case TW_Q4_0:
      return tw_decode(TW_F16, block, 0) * (tw_decode(TW_U4, block + 2, nibble_index(i, 16)) - 8);
    case TW_Q4_1:
      return tw_decode(TW_F16, block, 0) * tw_decode(TW_U4, block + 4, nibble_index(i, 16)) +
             tw_decode(TW_F16, block, 1);
    case TW_Q4_K:
      return decode_q4_k(block, i);
    case TW_Q6_K:
      return decode_q6_k(block, i);
    default:
      if (block[0] == E8M0_NAN) return NAN;
      return ldexp(tw_decode(TW_E2M1, block + 1, nibble_index(i, 16)), block[0] - E8M0_BIAS);
  }
}

static void pack_nibbles(tw_dtype code_dtype, const double *codes, size_t count, size_t run,
                         int bias, uint8_t *bytes) {
  for (size_t i = 0; i < count; i++) {
    tw_encode(code_dtype, bytes, nibble_index(i, run), codes[i] + bias);
  }
}

static void pack_q4_k(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes, 0, block->d);
  tw_encode(TW_F16, bytes, 1, block->dmin);
  for (int g = 0; g < 4; g++) {
    bytes[4 + g] = block->scales[g] | block->scales[g + 4] >> 4 << 6;
    bytes[8 + g] = block->mins[g] | block->mins[g + 4] >> 4 << 6;
    bytes[12 + g] = (block->scales[g + 4] & 15) | (block->mins[g + 4] & 15) << 4;
  }
  pack_nibbles(TW_U4, block->codes, 256, 32, 0, bytes + 16);
}

static void pack_q6_k(const tw_ggml_block *block, uint8_t *bytes) {
  for (size_t i = 0; i < 256; i++) {
    const int code = (int)block->codes[i] + 32;
    tw_encode(TW_U4, bytes, nibble_index(i, 64), code & 15);
    tw_encode(TW_U2, bytes + 128, pair_index(i), code >> 4);
  }
  for (size_t g = 0; g < 16; g++) bytes[192 + g] = (uint8_t)block->scales[g];
  tw_encode(TW_F16, bytes + 208, 0, block->d);
}

void tw_ggml_pack(tw_dtype dtype, const tw_ggml_block *block, uint8_t *bytes) {
  memset(bytes, 0, tw_dtype_info_of(dtype)->block_bytes);
  const double d = block->d * block->scales[0];
  switch (dtype) {
    case TW_Q8_0:
      tw_encode(TW_F16, bytes, 0, d);
      for (size_t i = 0; i < 32; i++) tw_encode(TW_I8, bytes + 2, i, block->codes[i]);
      break;
    case TW_Q4_0:
      tw_encode(TW_F16, bytes, 0, d);
      pack_nibbles(TW_U4, block->codes, 32, 16, 8, bytes + 2);
      break;
    case TW_Q4_1:
      tw_encode(TW_F16, bytes, 0, d);
      tw_encode(TW_F16, bytes, 1, -block->dmin * block->mins[0]);
      pack_nibbles(TW_U4, block->codes, 32, 16, 0, bytes + 4);
      break;
    case TW_Q4_K:
      pack_q4_k(block, bytes);
      break;
    case TW_Q6_K:
      pack_q6_k(block, bytes);
      break;
    default:
      bytes[0] = (uint8_t)fmin(fmax(logb(d) + E8M0_BIAS, 0), E8M0_NAN);
      pack_nibbles(TW_E2M1, block->codes, 32, 16, 0, bytes + 1);
  }
}

// The step and the min that let the codes reach a group's extremes.
static void fit_group(const tw_ggml_format *format, const float *values, double *step,
                      double *min) {
  double lowest = 0;
  double highest = 0;
  for (int i = 0; i < format->group_elements; i++) {
    lowest = fmin(lowest, values[i]);
    highest = fmax(highest, values[i]);
  }
  *min = format->highest_min ? -lowest : 0;
  *step = format->highest_min ? (highest - lowest) / format->highest_code
                              : fmax(highest / format->highest_code, lowest / format->lowest_code);
}

static double nearest_multiple(double value, double step, int lowest, int highest) {
  return step > 0 ? fmin(fmax(nearbyint(value / step), lowest), highest) : 0;
}

void tw_ggml_fit(tw_dtype dtype, const float *values, tw_ggml_block *block) {
  const tw_ggml_format *format = &FORMATS[dtype];
  const int size = format->group_elements;
  const int groups = (int)tw_dtype_info_of(dtype)->block_elements / size;
  double steps[16];
  double mins[16];
  *block = (tw_ggml_block){0};
  for (int g = 0; g < groups; g++) {
    fit_group(format, values + g * size, &steps[g], &mins[g]);
    block->d = fmax(block->d, steps[g] / format->highest_scale);
    if (format->highest_min) block->dmin = fmax(block->dmin, mins[g] / format->highest_min);
  }
  block->d = dtype == TW_MXFP4 ? exp2(fmax(ceil(log2(block->d)), -E8M0_BIAS))
                               : tw_round_to(TW_F16, block->d);
  block->dmin = tw_round_to(TW_F16, block->dmin);
  for (int g = 0; g < groups; g++) {
    block->scales[g] = (int)nearest_multiple(steps[g], block->d, 1, format->highest_scale);
    block->mins[g] = (int)nearest_multiple(mins[g], block->dmin, 0, format->highest_min);
    const double step = block->d * block->scales[g];
    for (int i = g * size; i < (g + 1) * size; i++) {
      const double value = values[i] + block->dmin * block->mins[g];
      block->codes[i] = dtype == TW_MXFP4 ? tw_round_to(TW_E2M1, value / step)
                                          : nearest_multiple(value, step, format->lowest_code,
                                                             format->highest_code);
    }
  }
}
