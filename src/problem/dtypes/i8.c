// Signed bytes.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_i8 = {
    .name = "i8",
    .kind = TW_KIND_INTEGER,
    .block_elements = 1,
    .block_bytes = 1,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_ZERO_POINT,
    .number = {.bits = 8, .lowest = INT8_MIN, .highest = INT8_MAX},
    .matrix_sums = TW_I32,
    .ptx_name = "s8",
    .storage = "char",
    .fragments = {"dtype/scalar", "dtype/i8"},
};
