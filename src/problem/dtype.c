#include "problem/dtype.h"

#include <strings.h>

static const tw_dtype_info DTYPES[TW_DTYPE_COUNT] = {
    [TW_DTYPE_DEFAULT] = {"none", TW_KIND_FLOAT, 1, 0},
    [TW_F32] = {"f32", TW_KIND_FLOAT, 1, 4},
    [TW_F64] = {"f64", TW_KIND_FLOAT, 1, 8},
    [TW_F16] = {"f16", TW_KIND_FLOAT, 1, 2},
    [TW_BF16] = {"bf16", TW_KIND_FLOAT, 1, 2},
    [TW_E4M3] = {"e4m3", TW_KIND_FLOAT, 1, 1},
    [TW_E5M2] = {"e5m2", TW_KIND_FLOAT, 1, 1},
    [TW_I8] = {"i8", TW_KIND_INTEGER, 1, 1},
    [TW_U8] = {"u8", TW_KIND_INTEGER, 1, 1},
    [TW_I32] = {"i32", TW_KIND_INTEGER, 1, 4},
    [TW_I4] = {"i4", TW_KIND_SUB_BYTE, 2, 1},
    [TW_U4] = {"u4", TW_KIND_SUB_BYTE, 2, 1},
    [TW_I2] = {"i2", TW_KIND_SUB_BYTE, 4, 1},
    [TW_U2] = {"u2", TW_KIND_SUB_BYTE, 4, 1},
    [TW_E2M1] = {"e2m1", TW_KIND_SUB_BYTE, 2, 1},
    [TW_Q8_0] = {"q8_0", TW_KIND_BLOCK, 32, 34},
    [TW_Q4_0] = {"q4_0", TW_KIND_BLOCK, 32, 18},
    [TW_Q4_1] = {"q4_1", TW_KIND_BLOCK, 32, 20},
    [TW_Q4_K] = {"q4_k", TW_KIND_BLOCK, 256, 144},
    [TW_Q6_K] = {"q6_k", TW_KIND_BLOCK, 256, 210},
    [TW_MXFP4] = {"mxfp4", TW_KIND_BLOCK, 32, 17},
};

const tw_dtype_info *tw_dtype_info_of(tw_dtype dtype) { return &DTYPES[dtype]; }

tw_dtype tw_dtype_from_name(const char *name) {
  for (int dtype = TW_F32; dtype < TW_DTYPE_COUNT; dtype++) {
    if (strcasecmp(name, DTYPES[dtype].name) == 0) return (tw_dtype)dtype;
  }
  return TW_DTYPE_DEFAULT;
}
