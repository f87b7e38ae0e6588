// 256 codes of 3 bits, a signed 6-bit factor for 16 groups, and an f16 scale.
#include "problem/codec.h"
#include "problem/ggml_bits.h"

static const tw_bit_list CODES = {.low = {.first_byte = 32, .bits = 2, .run = 32},
                                  .high = {.first_byte = 0, .bits = 1, .run = 32},
                                  .excess = 4};
static const tw_bit_list FACTORS = {.low = {.first_byte = 96, .bits = 4, .run = 8},
                                    .high = {.first_byte = 104, .bits = 2, .run = 4},
                                    .excess = 32};

static double decode(const uint8_t *block, size_t i) {
  return tw_decode(TW_F16, block + 108, 0) * tw_bits_get(&FACTORS, block, i / 16) *
         tw_bits_get(&CODES, block, i);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes + 108, 0, block->d);
  for (size_t g = 0; g < 16; g++) tw_bits_put(&FACTORS, bytes, g, block->scales[g]);
  tw_bits_put_codes(&CODES, bytes, block->codes, 256);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 16,
    .lowest_code = -4,
    .highest_code = 3,
    .highest_scale = 31,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_q3_k = {
    .name = "q3_k",
    .kind = TW_KIND_BLOCK,
    .block_elements = 256,
    .block_bytes = 110,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/q3_k", "dtype/block_values"},
};
