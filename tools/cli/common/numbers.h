#ifndef TW_CLI_NUMBERS_H
#define TW_CLI_NUMBERS_H

#include <tilewright/dtype.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(value, divisor) (((value) + (divisor)-1) / (divisor))
#define ROUND_UP(value, multiple) (CEIL_DIV(value, multiple) * (multiple))
// Those that the command's problems can have.
#define ROLE_COUNT (TW_ROLE_B_INDICES + 1)

static inline bool is_complex(tw_dtype dtype) { return dtype == TW_C64 || dtype == TW_C128; }
static inline bool needs_f64(tw_dtype dtype) { return dtype == TW_F64 || dtype == TW_C128; }

// The bytes in one step of an offset or a stride.
static inline size_t step_bytes(tw_dtype dtype) {
  return tw_dtype_block_length(dtype) > 1 ? 1 : tw_dtype_size(dtype, 1);
}

#endif
