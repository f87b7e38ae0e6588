// Complex, in single precision.
#include "problem/dtype.h"

const tw_dtype_info tw_dtype_c64 = {
    .name = "c64",
    .kind = TW_KIND_COMPLEX,
    .block_elements = 1,
    .block_bytes = 8,
    .uses = TW_USE_INPUT | TW_USE_OUTPUT | TW_USE_DEFAULT_OUTPUT,
    .part = TW_F32,
};
