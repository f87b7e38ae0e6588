// Two 4-bit factors for each of 16 groups, 256 codes of 2 bits, an f16 scale and an f16 minimum.
#include "problem/codec.h"
#include "problem/ggml_bits.h"

static const tw_bit_list CODES = {.low = {.first_byte = 16, .bits = 2, .run = 32}};

static double decode(const uint8_t *block, size_t i) {
  return tw_decode(TW_F16, block + 80, 0) * (block[i / 16] & 15) * tw_bits_get(&CODES, block, i) -
         tw_decode(TW_F16, block + 80, 1) * (block[i / 16] >> 4);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes + 80, 0, block->d);
  tw_encode(TW_F16, bytes + 80, 1, block->dmin);
  for (size_t g = 0; g < 16; g++) bytes[g] = block->scales[g] | block->mins[g] << 4;
  tw_bits_put_codes(&CODES, bytes, block->codes, 256);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 16,
    .lowest_code = 0,
    .highest_code = 3,
    .highest_scale = 15,
    .highest_min = 15,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_q2_k = {
    .name = "q2_k",
    .kind = TW_KIND_BLOCK,
    .block_elements = 256,
    .block_bytes = 84,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/q2_k", "dtype/block_values"},
};
