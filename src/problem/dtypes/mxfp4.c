// A power of two, then 32 codes in e2m1.
#include <math.h>

#include "problem/codec.h"
#include "problem/dtype.h"

enum { EXPONENT_BIAS = 127, EXPONENT_NAN = 255 };

// Byte j holds elements j and j + 16.
static size_t nibble_of(size_t i) { return 2 * (i % 16) + i / 16; }

static double decode(const uint8_t *block, size_t i) {
  if (block[0] == EXPONENT_NAN) return NAN;
  return ldexp(tw_decode(TW_E2M1, block + 1, nibble_of(i)), block[0] - EXPONENT_BIAS);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  bytes[0] =
      (uint8_t)fmin(fmax(logb(block->d * block->scales[0]) + EXPONENT_BIAS, 0), EXPONENT_NAN);
  for (size_t i = 0; i < 32; i++) tw_encode(TW_E2M1, bytes + 1, nibble_of(i), block->codes[i]);
}

static double power_above(double d) { return exp2(fmax(ceil(log2(d)), -EXPONENT_BIAS)); }

static const tw_ggml_format FORMAT = {
    .group_elements = 32,
    .lowest_code = -6,
    .highest_code = 6,
    .highest_scale = 1,
    .code_dtype = TW_E2M1,
    .round_d = power_above,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_mxfp4 = {
    .name = "mxfp4",
    .kind = TW_KIND_BLOCK,
    .block_elements = 32,
    .block_bytes = 17,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/levels", "dtype/mxfp4"},
};
