// The one table of element types.
#ifndef TW_PROBLEM_DTYPE_H
#define TW_PROBLEM_DTYPE_H

#include <stdbool.h>
#include <stdint.h>

#include <tilewright/problem.h>

enum { TW_DTYPE_COUNT = TW_MXFP4 + 1 };

typedef enum tw_dtype_kind {
  TW_KIND_FLOAT,
  TW_KIND_INTEGER,
  TW_KIND_SUB_BYTE,  // several elements to a byte
  TW_KIND_BLOCK,     // ggml: codes and their scales together
} tw_dtype_kind;

// A type's name is also that of its fragment, templates/dtype/<name>.cl.
typedef struct tw_dtype_info {
  const char *name;
  tw_dtype_kind kind;
  uint32_t block_elements;  // 1 unless packed
  uint32_t block_bytes;
} tw_dtype_info;

const tw_dtype_info *tw_dtype_info_of(tw_dtype dtype);

// TW_DTYPE_DEFAULT if there is none of that name. Letter case makes no difference.
tw_dtype tw_dtype_from_name(const char *name);

static inline bool tw_dtype_is_packed(tw_dtype dtype) {
  return tw_dtype_info_of(dtype)->block_elements > 1;
}

// The bytes in one step of an offset or a stride.
static inline uint32_t tw_dtype_unit_bytes(tw_dtype dtype) {
  return tw_dtype_is_packed(dtype) ? 1 : tw_dtype_info_of(dtype)->block_bytes;
}

// The widest word, of up to 8 bytes, that a block is a whole number of.
static inline uint32_t tw_block_grain(tw_dtype dtype) {
  const uint32_t bytes = tw_dtype_info_of(dtype)->block_bytes | 8;
  return bytes & -bytes;
}

#endif
