// An f16 scale and an f16 minimum, a 6-bit factor of each for 8 groups, then 256 codes of 4 bits.
#include "problem/codec.h"
#include "problem/ggml.h"

static double decode(const uint8_t *block, size_t i) {
  const uint8_t *packed = block + 4 + i / 32 % 4;
  const int scale = i < 128 ? packed[0] & 63 : (packed[8] & 15) | packed[0] >> 6 << 4;
  const int min = i < 128 ? packed[4] & 63 : packed[8] >> 4 | packed[4] >> 6 << 4;
  return tw_decode(TW_F16, block, 0) * scale *
             tw_decode(TW_U4, block + 16, tw_nibble_index(i, 32)) -
         tw_decode(TW_F16, block, 1) * min;
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes, 0, block->d);
  tw_encode(TW_F16, bytes, 1, block->dmin);
  for (int g = 0; g < 4; g++) {
    bytes[4 + g] = block->scales[g] | block->scales[g + 4] >> 4 << 6;
    bytes[8 + g] = block->mins[g] | block->mins[g + 4] >> 4 << 6;
    bytes[12 + g] = (block->scales[g + 4] & 15) | (block->mins[g + 4] & 15) << 4;
  }
  tw_pack_nibbles(TW_U4, block->codes, 256, 32, 0, bytes + 16);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 32,
    .lowest_code = 0,
    .highest_code = 15,
    .highest_scale = 63,
    .highest_min = 63,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_q4_k = {
    .name = "q4_k",
    .kind = TW_KIND_BLOCK,
    .block_elements = 256,
    .block_bytes = 144,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/q4_k", "dtype/block_values"},
};
