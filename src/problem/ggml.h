// ggml's block formats on the host.
#ifndef TW_PROBLEM_GGML_H
#define TW_PROBLEM_GGML_H

#include <stddef.h>

#include "problem/dtype.h"

// Any block, unpacked. In group g, a code stands for d * scales[g] * code - dmin * mins[g].
typedef struct tw_ggml_block {
  double d, dmin;
  int scales[16];
  int mins[16];
  double codes[256];  // whole numbers, or for mxfp4 the values of e2m1
} tw_ggml_block;

// What a format has room for.
typedef struct tw_ggml_format {
  int group_elements;
  int lowest_code, highest_code;
  int highest_scale;  // 1 where groups have no scale of their own
  int highest_min;    // 0 where there is no dmin
} tw_ggml_format;

const tw_ggml_format *tw_ggml_format_of(tw_dtype dtype);
void tw_ggml_fit(tw_dtype dtype, const float *values, tw_ggml_block *block);
void tw_ggml_pack(tw_dtype dtype, const tw_ggml_block *block, uint8_t *bytes);
double tw_ggml_decode(tw_dtype dtype, const uint8_t *slice, size_t index);

#endif
