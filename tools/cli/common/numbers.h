#ifndef TW_CLI_NUMBERS_H
#define TW_CLI_NUMBERS_H

#include <sys/param.h>  // MIN, MAX, howmany and roundup

#include <tilewright/dtype.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ROLE_COUNT (TW_ROLE_B_ZERO_POINTS + 1)

// The bytes in one step of an offset or a stride.
static inline size_t step_bytes(tw_dtype dtype) {
  return tw_dtype_block_length(dtype) > 1 ? 1 : tw_dtype_size(dtype, 1);
}

#endif
