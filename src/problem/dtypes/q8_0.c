// An f16 scale, then 32 signed bytes.
#include "problem/codec.h"
#include "problem/dtype.h"

static double decode(const uint8_t *block, size_t i) {
  return tw_decode(TW_F16, block, 0) * (int8_t)block[2 + i];
}

static void pack(const tw_ggml_block *block, uint8_t *bytes) {
  tw_encode(TW_F16, bytes, 0, block->d * block->scales[0]);
  for (size_t i = 0; i < 32; i++) tw_encode(TW_I8, bytes + 2, i, block->codes[i]);
}

static const tw_ggml_format FORMAT = {
    .group_elements = 32,
    .lowest_code = -127,
    .highest_code = 127,
    .highest_scale = 1,
    .decode = decode,
    .pack = pack,
};

const tw_dtype_info tw_dtype_q8_0 = {
    .name = "q8_0",
    .kind = TW_KIND_BLOCK,
    .block_elements = 32,
    .block_bytes = 34,
    .uses = TW_USE_INPUT,
    .ggml = &FORMAT,
    .storage = "uchar",
    .fragments = {"dtype/block", "dtype/block_halves", "dtype/q8_0", "dtype/block_values"},
};
