// Four codes to a byte, in two's complement.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_i2 = {
    .name = "i2",
    .kind = TW_KIND_SUB_BYTE,
    .block_elements = 4,
    .block_bytes = 1,
    .uses = TW_USE_INPUT,
    .number = {.bits = 2, .lowest = -2, .highest = 1},
    .storage = "uchar",
    .fragments = {"dtype/sub_byte", "dtype/signed"},
};
