// An 8-bit float with NaN, but no infinity.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_e4m3 = {
    .name = "e4m3",
    .kind = TW_KIND_FLOAT,
    .block_elements = 1,
    .block_bytes = 1,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_SCALE | TW_USE_ZERO_POINT,
    .number = {8, 3, -448, 448, .top_code = 0x7E, .saturates = true},
    .matrix_sums = TW_F32,
    .ptx_name = "e4m3",
    .storage = "uchar",
    .fragments = {"dtype/scalar", "dtype/fp8", "dtype/e4m3"},
};
