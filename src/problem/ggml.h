// Makes ggml's blocks on the host.
#ifndef TW_PROBLEM_GGML_H
#define TW_PROBLEM_GGML_H

#include <stddef.h>

#include "problem/dtype.h"

static inline const tw_ggml_format *tw_ggml_format_of(tw_dtype dtype) {
  return tw_dtype_info_of(dtype)->ggml;
}

void tw_ggml_pack(tw_dtype dtype, const tw_ggml_block *block, uint8_t *bytes);

// Encodes `count` values, a whole number of blocks, in any type. The scales of ggml's blocks come
// from the extremes alone, with none of ggml's search for better ones.
void tw_quantise(tw_dtype dtype, const float *values, size_t count, void *slice);

#endif
