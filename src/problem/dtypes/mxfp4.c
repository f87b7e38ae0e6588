// A power of two, then 32 codes in e2m1.
#include <math.h>

#include "problem/codec.h"
#include "problem/ggml.h"

enum { EXPONENT_BIAS = 127, EXPONENT_NAN = 255 };

static double decode(const uint8_t *block, size_t i) {
  if (block[0] == EXPONENT_NAN) return NAN;
  return ldexp(tw_decode(TW_E2M1, block + 1, tw_nibble_index(i, 16)), block[0] - EXPONENT_BIAS);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  bytes[0] =
      (uint8_t)fmin(fmax(logb(block->d * block->scales[0]) + EXPONENT_BIAS, 0), EXPONENT_NAN);
  tw_pack_nibbles(TW_E2M1, block->codes, 32, 16, 0, bytes + 1);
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
    .fragments = {"dtype/block", "dtype/mxfp4"},
};
