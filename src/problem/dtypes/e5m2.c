// The upper half of an f16.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_e5m2 = {
    .name = "e5m2",
    .kind = TW_KIND_FLOAT,
    .block_elements = 1,
    .block_bytes = 1,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_SCALE | TW_USE_ZERO_POINT,
    .number = {8, 2, -57344, 57344, .top_code = 0x7B, .has_infinity = true, .saturates = true},
    .matrix_sums = TW_F32,
    .ptx_name = "e5m2",
    .storage = "uchar",
    .fragments = {"dtype/scalar", "dtype/fp8", "dtype/e5m2"},
};
