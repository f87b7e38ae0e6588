// Element types. Each is one descriptor in dtypes/, and one row in src/meson.build.
#ifndef TW_PROBLEM_DTYPE_H
#define TW_PROBLEM_DTYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tilewright/problem.h>

#include "variants.h"

enum { TW_DTYPE_COUNT = TW_DTYPE_ROW_COUNT + 1 };  // with TW_DTYPE_DEFAULT

typedef enum tw_dtype_kind {
  TW_KIND_FLOAT,
  TW_KIND_INTEGER,
  TW_KIND_SUB_BYTE,  // several elements to a byte
  TW_KIND_BLOCK,     // ggml: codes and their scales together
  TW_KIND_COMPLEX,   // kernels and codecs see only its parts
} tw_dtype_kind;

typedef enum tw_dtype_use {
  TW_USE_INPUT = 1 << 0,   // A and B
  TW_USE_OUTPUT = 1 << 1,  // C, D and a bias
  TW_USE_SCALE = 1 << 2,
  TW_USE_ZERO_POINT = 1 << 3,
  TW_USE_DEFAULT_OUTPUT = 1 << 4,  // of a problem of this type
  TW_USE_BESIDE_F64 = 1 << 5,
} tw_dtype_use;

typedef struct tw_number_format {
  int bits;
  int mantissa_bits;  // 0 for an integer
  double lowest, highest;
  uint32_t top_code;  // a narrow float's code for `highest`; those above are infinity or NaN
  bool has_infinity;
  bool saturates;
} tw_number_format;

// Any of ggml's blocks, unpacked. In group g, a code stands for d * scales[g] * code - dmin *
// mins[g].
typedef struct tw_ggml_block {
  double d, dmin;
  int scales[16];
  int mins[16];
  double codes[256];  // whole numbers, or values of the format's `code_dtype`
} tw_ggml_block;

// What a block has room for, and where its bits lie.
typedef struct tw_ggml_format {
  int group_elements;
  int lowest_code, highest_code;
  int highest_scale;            // 1 where groups have no scale of their own
  int highest_min;              // 0 where there is no dmin
  tw_dtype code_dtype;          // TW_DTYPE_DEFAULT for whole numbers
  double (*round_d)(double d);  // NULL where d is an f16
  double (*decode)(const uint8_t *block, size_t nth);
  void (*pack)(const tw_ggml_block *block, uint8_t *zeroed_bytes);
} tw_ggml_format;

typedef struct tw_dtype_info {
  const char *name;
  tw_dtype_kind kind;
  uint32_t block_elements;  // 1 unless packed
  uint32_t block_bytes;
  uint32_t uses;  // tw_dtype_use flags

  // On the host: one of these.
  tw_number_format number;
  const tw_ggml_format *ggml;
  tw_dtype part;

  // For the types that matrix instructions multiply.
  tw_dtype matrix_sums;
  const char *ptx_name;

  // In a kernel. See templates/dtype/contract.cl.
  const char *storage;  // the OpenCL C type of one element's bits
  const char *fragments[6];
} tw_dtype_info;

#define TW_DECLARE_DTYPE(name, NAME) extern const tw_dtype_info tw_dtype_##name;
TW_DTYPE_ROWS(TW_DECLARE_DTYPE)

const tw_dtype_info *tw_dtype_info_of(tw_dtype dtype);

// TW_DTYPE_DEFAULT if there is none of that name. Letter case makes no difference.
tw_dtype tw_dtype_from_name(const char *name);

// Whether every value of `narrow`, which is not one of ggml's, is a value of `wide`.
bool tw_dtype_holds(tw_dtype wide, tw_dtype narrow);

// Whether `stage` holds every value of a format whose codes are scaled by powers of two.
bool tw_stage_holds_blocks(tw_dtype stage, tw_dtype blocks);

static inline bool tw_dtype_serves(tw_dtype dtype, tw_dtype_use use) {
  return tw_dtype_info_of(dtype)->uses & use;
}

static inline bool tw_dtype_is_packed(tw_dtype dtype) {
  return tw_dtype_info_of(dtype)->block_elements > 1;
}

static inline bool tw_dtype_is_complex(tw_dtype dtype) {
  return tw_dtype_info_of(dtype)->kind == TW_KIND_COMPLEX;
}

// A real type is its own only part.
static inline uint32_t tw_dtype_parts(tw_dtype dtype) { return 1 + tw_dtype_is_complex(dtype); }
static inline tw_dtype tw_part_dtype(tw_dtype dtype) {
  return tw_dtype_is_complex(dtype) ? tw_dtype_info_of(dtype)->part : dtype;
}

static inline bool tw_dtype_is_float_of(tw_dtype dtype, int bits) {
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  return info->kind == TW_KIND_FLOAT && info->number.bits == bits;
}

// Of an element, or of a block where the type is packed.
static inline uint32_t tw_element_bytes(uint32_t dtype) {
  return tw_dtype_info_of((tw_dtype)dtype)->block_bytes;
}

// The bytes in one step of an offset or a stride.
static inline uint32_t tw_dtype_unit_bytes(tw_dtype dtype) {
  return tw_dtype_is_packed(dtype) ? 1 : tw_element_bytes(dtype);
}

// The widest word, of up to 8 bytes, that a block is a whole number of.
static inline uint32_t tw_block_word_bytes(tw_dtype dtype) {
  const uint32_t bytes = tw_element_bytes(dtype) | 8;
  return bytes & -bytes;
}

#endif
