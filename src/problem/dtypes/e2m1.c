// Two 4-bit floats to a byte, with neither infinity nor NaN.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_e2m1 = {
    .name = "e2m1",
    .kind = TW_KIND_SUB_BYTE,
    .block_elements = 2,
    .block_bytes = 1,
    .uses = TW_USE_INPUT,
    .number = {4, 1, -6, 6, .top_code = 0x7, .saturates = true},
    .storage = "uchar",
    .fragments = {"dtype/sub_byte", "dtype/e2m1"},
};
