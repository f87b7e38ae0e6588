// Sums of products of bytes.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_i32 = {
    .name = "i32",
    .kind = TW_KIND_INTEGER,
    .block_elements = 1,
    .block_bytes = 4,
    .uses = TW_USE_OUTPUT | TW_USE_ZERO_POINT | TW_USE_DEFAULT_OUTPUT,
    .number = {.bits = 32, .lowest = INT32_MIN, .highest = INT32_MAX},
    .storage = "int",
    .fragments = {"dtype/scalar", "dtype/integer"},
};
