// Unsigned bytes.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_u8 = {
    .name = "u8",
    .kind = TW_KIND_INTEGER,
    .block_elements = 1,
    .block_bytes = 1,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_ZERO_POINT,
    .number = {.bits = 8, .lowest = 0, .highest = UINT8_MAX},
    .storage = "uchar",
    .fragments = {"dtype/scalar", "dtype/integer"},
};
