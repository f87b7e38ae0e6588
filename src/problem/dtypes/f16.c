// IEEE 754 half precision.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_f16 = {
    .name = "f16",
    .kind = TW_KIND_FLOAT,
    .block_elements = 1,
    .block_bytes = 2,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_SCALE | TW_USE_ZERO_POINT | TW_USE_DEFAULT_OUTPUT,
    .number = {16, 10, -65504, 65504, .top_code = 0x7BFF, .has_infinity = true},
    .matrix_sums = TW_F32,
    .ptx_name = "f16",
    .storage = "ushort",
    .fragments = {"dtype/scalar", "dtype/f16"},
};
