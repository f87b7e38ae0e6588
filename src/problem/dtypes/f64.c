// IEEE 754 double precision.
#include <float.h>

#include "problem/dtype.h"

const tw_dtype_info tw_dtype_f64 = {
    .name = "f64",
    .kind = TW_KIND_FLOAT,
    .block_elements = 1,
    .block_bytes = 8,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_DEFAULT_OUTPUT | TW_USE_BESIDE_F64,
    .number = {.bits = 64, .mantissa_bits = 52, .lowest = -DBL_MAX, .highest = DBL_MAX},
    .matrix_sums = TW_F64,
    .ptx_name = "f64",
    .storage = "double",
    .fragments = {"dtype/scalar", "dtype/float"},
};
