// What ggml's block formats share on the host.
#ifndef TW_PROBLEM_GGML_H
#define TW_PROBLEM_GGML_H

#include <stddef.h>

#include "problem/dtype.h"

static inline const tw_ggml_format *tw_ggml_format_of(tw_dtype dtype) {
  return tw_dtype_info_of(dtype)->ggml;
}

// Where element i's nibble lies, if the low nibbles of `run` bytes come before their high ones.
static inline size_t tw_nibble_index(size_t i, size_t run) {
  return 2 * (i / (2 * run) * run + i % run) + i / run % 2;
}

void tw_pack_nibbles(tw_dtype code_dtype, const double *codes, size_t count, size_t run, int bias,
                     uint8_t *bytes);
void tw_ggml_pack(tw_dtype dtype, const tw_ggml_block *block, uint8_t *bytes);

// Encodes `count` values, a whole number of blocks, in any type. The scales of ggml's blocks come
// from the extremes alone, with none of ggml's search for better ones.
void tw_quantise(tw_dtype dtype, const float *values, size_t count, void *slice);

#endif
