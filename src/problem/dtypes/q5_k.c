// An f16 scale and an f16 minimum, a 6-bit factor of each for 8 groups, then 256 codes of 5 bits.
#include "problem/ggml_bits.h"

static const tw_bit_list CODES = {.low = {.first_byte = 48, .bits = 4, .run = 32},
                                  .high = {.first_byte = 16, .bits = 1, .run = 32}};

static double decode(const uint8_t *block, size_t i) {
  return tw_k_head_apply(block, i / 32, tw_bits_get(&CODES, block, i));
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_k_head_pack(block, bytes);
  tw_bits_put_codes(&CODES, bytes, block->codes, 256);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 32,
    .lowest_code = 0,
    .highest_code = 31,
    .highest_scale = 63,
    .highest_min = 63,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_q5_k = {
    .name = "q5_k",
    .kind = TW_KIND_BLOCK,
    .block_elements = 256,
    .block_bytes = 176,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/k_head", "dtype/q5_k",
                  "dtype/block_values"},
};
