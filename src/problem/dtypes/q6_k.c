// 256 low nibbles, as many pairs of high bits, a signed factor for 16 groups, and an f16 scale.
#include "problem/codec.h"
#include "problem/ggml.h"

// Four runs of 32 pairs share their bytes.
static size_t pair_index(size_t i) { return 4 * (i / 128 * 32 + i % 32) + i / 32 % 4; }

static double decode(const uint8_t *block, size_t i) {
  const double low = tw_decode(TW_U4, block, tw_nibble_index(i, 64));
  const double high = tw_decode(TW_U2, block + 128, pair_index(i));
  return tw_decode(TW_F16, block + 208, 0) * (int8_t)block[192 + i / 16] * (16 * high + low - 32);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  for (size_t i = 0; i < 256; i++) {
    const int code = (int)block->codes[i] + 32;
    tw_encode(TW_U4, bytes, tw_nibble_index(i, 64), code & 15);
    tw_encode(TW_U2, bytes + 128, pair_index(i), code >> 4);
  }
  for (size_t g = 0; g < 16; g++) bytes[192 + g] = (uint8_t)block->scales[g];
  tw_encode(TW_F16, bytes + 208, 0, block->d);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 16,
    .lowest_code = -32,
    .highest_code = 31,
    .highest_scale = 127,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_q6_k = {
    .name = "q6_k",
    .kind = TW_KIND_BLOCK,
    .block_elements = 256,
    .block_bytes = 210,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/q6_k", "dtype/block_values"},
};
