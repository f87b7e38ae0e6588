#include "device/profile.h"

#include "base/lines.h"
#include "base/numbers.h"
#include "platform/compiler.h"

enum {
  F64 = TW_FEATURE_F64,
  SUB_GROUPS = TW_FEATURE_SUB_GROUPS,
  SM_75 = F64 | TW_FEATURE_PTX | TW_FEATURE_TURING_TENSOR_CORES,
  SM_80 =
      F64 | TW_FEATURE_PTX | TW_FEATURE_LARGE_LOCAL | TW_FEATURE_CP_ASYNC | TW_FEATURE_TENSOR_CORES,
  SM_89 = SM_80 | TW_FEATURE_FP8_TENSOR_CORES,
  SM_90 = SM_89 | TW_FEATURE_TMA | TW_FEATURE_GROUP_TENSOR_CORES,
  AMD = F64 | SUB_GROUPS,
  GEN9 = F64 | SUB_GROUPS,
  CDNA = F64 | SUB_GROUPS | TW_FEATURE_CDNA_MATRIX,
  RDNA3 = F64 | SUB_GROUPS | TW_FEATURE_RDNA3_MATRIX,
  RDNA4 = F64 | SUB_GROUPS | TW_FEATURE_RDNA4_MATRIX,
  XE = SUB_GROUPS | TW_FEATURE_XMX,
};

// Their figures are nominal: they steer the choice of a kernel, and claim no speed. A family is
// described by one typical member.
// clang-format off
static const tw_profile PROFILES[] = {
  // The columns are the struct's fields, in order.
  {"portable-gpu", 0, F64,       32, 1500, 32,  256,  32768,  32768, 16, 128, 128,  400,   4096},
  {"cpu",          1, F64,        8, 3000,  1, 4096, 262144, 262144, 32,  16,  32,   40,  16384},
  {"cpu-avx512",   1, F64,       16, 2500,  1, 4096, 524288, 524288, 64,  32,  64,  100,  32768},
  {"cpu-neon",     1, F64,        8, 2500,  1, 4096, 262144, 262144, 16,  32,  16,   50,   8192},
  {"h100",         0, SM_90,    132, 1755, 32, 1024,  49152, 232448, 16, 255, 256, 3350,  51200},
  {"a100",         0, SM_80,    108, 1410, 32, 1024,  49152, 166912, 16, 255, 128, 1935,  40960},
  {"ada",          0, SM_89,    128, 2520, 32, 1024,  49152, 101376, 16, 255, 256, 1008,  73728},
  {"mi300",        0, CDNA,     304, 2100, 64,  256,  65536,  65536, 16, 256, 256, 5300, 262144},
  {"rdna3",        0, RDNA3,     48, 2500, 32,  256,  65536,  65536, 16, 256, 256,  960,  98304},
  {"rdna4",        0, RDNA4,     32, 2900, 32,  256,  65536,  65536, 16, 256, 256,  640,  65536},
  {"intel-arc",    0, XE,        32, 2100,  8, 1024,  65536,  65536, 16, 128, 256,  560,  16384},
  {"intel-pvc",    0, XE | F64,  64, 1600, 16, 1024, 131072, 131072, 16, 128, 256, 1600, 196608},
  {"mali",         0, 0,         10,  850, 16,  256,  32768,  32768, 16,  64, 128,   40,   1024},
  {"adreno",       0, 0,          6,  700, 64,  256,  32768,  32768, 16,  64, 512,   60,   1024},
  {"apple",        0, 0,         10, 1400, 32,  256,  32768,  32768, 16, 128, 256,  100,   8192},
  {"turing",       0, SM_75,     40, 1590, 32, 1024,  49152,  49152, 16, 255, 128,  320,   4096},
  {"blackwell",    0, SM_89,    148, 1965, 32, 1024,  49152, 232448, 16, 255, 256, 8000, 129024},
  {"blackwell-rtx", 0, SM_89,   170, 2410, 32, 1024,  49152, 101376, 16, 255, 256, 1792,  98304},
  {"gcn",          0, AMD,       60, 1750, 64,  256,  65536,  65536, 16, 256, 128, 1024,   4096},
  {"rdna2",        0, AMD,       40, 2250, 32,  256,  65536,  65536, 16, 256, 256,  512, 131072},
  {"intel-gen9",   0, GEN9,       3, 1150,  8,  256,  65536,  65536, 16, 128, 128,   38,    768},
  {"intel-xe-lp",  0, SUB_GROUPS, 6, 1300,  8,  512,  65536,  65536, 16, 128, 256,   68,   3840},
};
// clang-format on

static const char *const FEATURE_NAMES[TW_FEATURE_COUNT] = {
    "f64", "sub-groups", "ptx",  "large-local", "cp-async",   "mma",  "mma-fp8",
    "tma", "wgmma",      "mfma", "wmma-rdna3",  "wmma-rdna4", "dpas", "mma-turing",
};

const char *tw_feature_name(tw_feature feature) {
  return FEATURE_NAMES[tw_lowest_bit_place(feature)];
}

const char *tw_profile_builtin_name(size_t nth) {
  return nth < TW_COUNT(PROFILES) ? PROFILES[nth].name : NULL;
}

const tw_profile *tw_profile_builtin(const char *name) {
  for (size_t nth = 0; nth < TW_COUNT(PROFILES); nth++) {
    if (tw_slice_is(tw_slice_of(name), PROFILES[nth].name)) return &PROFILES[nth];
  }
  return NULL;
}
