// IEEE 754 single precision.
#include <float.h>

#include "problem/dtype.h"

const tw_dtype_info tw_dtype_f32 = {
    .name = "f32",
    .kind = TW_KIND_FLOAT,
    .block_elements = 1,
    .block_bytes = 4,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_SCALE | TW_USE_ZERO_POINT |
            TW_USE_DEFAULT_OUTPUT | TW_USE_BESIDE_F64,
    .number = {.bits = 32, .mantissa_bits = 23, .lowest = -FLT_MAX, .highest = FLT_MAX},
    .matrix_sums = TW_F32,
    .ptx_name = "tf32",
    .storage = "float",
    .fragments = {"dtype/scalar", "dtype/float"},
};
