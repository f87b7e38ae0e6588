// Two codes to a byte, in two's complement.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_i4 = {
    .name = "i4",
    .kind = TW_KIND_SUB_BYTE,
    .block_elements = 2,
    .block_bytes = 1,
    .uses = TW_USE_INPUT,
    .number = {.bits = 4, .lowest = -8, .highest = 7},
    .storage = "uchar",
    .fragments = {"dtype/sub_byte", "dtype/signed"},
};
