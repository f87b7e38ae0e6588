// Two unsigned codes to a byte.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_u4 = {
    .name = "u4",
    .kind = TW_KIND_SUB_BYTE,
    .block_elements = 2,
    .block_bytes = 1,
    .uses = TW_USE_INPUT,
    .number = {.bits = 4, .lowest = 0, .highest = 15},
    .storage = "uchar",
    .fragments = {"dtype/sub_byte", "dtype/unsigned"},
};
