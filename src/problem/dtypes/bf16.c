// The upper half of an f32.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_bf16 = {
    .name = "bf16",
    .kind = TW_KIND_FLOAT,
    .block_elements = 1,
    .block_bytes = 2,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_SCALE | TW_USE_ZERO_POINT | TW_USE_DEFAULT_OUTPUT,
    .number = {16, 7, -0x1.FEp127, 0x1.FEp127, .top_code = 0x7F7F, .has_infinity = true},
    .matrix_sums = TW_F32,
    .ptx_name = "bf16",
    .storage = "ushort",
    .fragments = {"dtype/scalar", "dtype/bf16"},
};
