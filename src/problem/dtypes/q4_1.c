// An f16 scale and an f16 minimum, then 32 codes of 4 bits.
#include "problem/codec.h"
#include "problem/ggml_bits.h"

static const tw_bit_list CODES = {.low = {.first_byte = 4, .bits = 4, .run = 16}};

static double decode(const uint8_t *block, size_t i) {
  return tw_decode(TW_F16, block, 0) * tw_bits_get(&CODES, block, i) + tw_decode(TW_F16, block, 1);
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes, 0, block->d * block->scales[0]);
  tw_encode(TW_F16, bytes, 1, -block->dmin * block->mins[0]);
  tw_bits_put_codes(&CODES, bytes, block->codes, 32);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 32,
    .lowest_code = 0,
    .highest_code = 15,
    .highest_scale = 1,
    .highest_min = 1,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_q4_1 = {
    .name = "q4_1",
    .kind = TW_KIND_BLOCK,
    .block_elements = 32,
    .block_bytes = 20,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/q4_1", "dtype/small_block",
                  "dtype/block_values"},
};
