// An f16 scale, a signed 6-bit factor for 8 groups, then 256 nibbles that each name a level.
#include "problem/codec.h"
#include "problem/ggml_bits.h"

static const tw_bit_list CODES = {.low = {.first_byte = 8, .bits = 4, .run = 16},
                                  .levels = tw_iq4_levels};
static const tw_bit_list FACTORS = {.low = {.first_byte = 4, .bits = 4, .run = 1},
                                    .high = {.first_byte = 2, .bits = 2, .run = 1},
                                    .excess = 32};

static double decode(const uint8_t *block, size_t i) {
  return tw_decode(TW_F16, block, 0) * tw_bits_get(&FACTORS, block, i / 32) *
         tw_bits_get(&CODES, block, i);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes, 0, block->d);
  for (size_t g = 0; g < 8; g++) tw_bits_put(&FACTORS, bytes, g, block->scales[g]);
  tw_bits_put_codes(&CODES, bytes, block->codes, 256);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 32,
    .lowest_code = -127,
    .highest_code = 113,
    .highest_scale = 31,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_iq4_xs = {
    .name = "iq4_xs",
    .kind = TW_KIND_BLOCK,
    .block_elements = 256,
    .block_bytes = 136,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/levels", "dtype/iq4_xs",
                  "dtype/block_values"},
};
