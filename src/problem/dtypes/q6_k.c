// 256 low nibbles, as many pairs of high bits, a signed factor for 16 groups, and an f16 scale.
#include "problem/codec.h"
#include "problem/ggml_bits.h"

static const tw_bit_list CODES = {.low = {.first_byte = 0, .bits = 4, .run = 64},
                                  .high = {.first_byte = 128, .bits = 2, .run = 32},
                                  .excess = 32};

static double decode(const uint8_t *block, size_t i) {
  return tw_decode(TW_F16, block + 208, 0) * (int8_t)block[192 + i / 16] *
         tw_bits_get(&CODES, block, i);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes + 208, 0, block->d);
  for (size_t g = 0; g < 16; g++) bytes[192 + g] = (uint8_t)block->scales[g];
  tw_bits_put_codes(&CODES, bytes, block->codes, 256);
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
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/q6_k", "dtype/block_values"},
};
