// Four unsigned codes to a byte.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_u2 = {
    .name = "u2",
    .kind = TW_KIND_SUB_BYTE,
    .block_elements = 4,
    .block_bytes = 1,
    .uses = TW_USE_INPUT,
    .number = {.bits = 2, .lowest = 0, .highest = 3},
    .storage = "uchar",
    .fragments = {"dtype/sub_byte", "dtype/unsigned"},
};
