// Every real element type on the host. An index counts elements from the start of a slice, also in
// a packed one. No pointer needs to be aligned.
#ifndef TW_PROBLEM_CODEC_H
#define TW_PROBLEM_CODEC_H

#include <stddef.h>

#include "problem/dtype.h"

double tw_decode(tw_dtype dtype, const void *slice, size_t index);

// These three take any type but ggml's blocks, and round as a kernel's writer does: to nearest,
// ties to even. Integers, fp8 and fp4 saturate. NaN stays NaN, or is 0 in a type that has none.
void tw_encode(tw_dtype dtype, void *slice, size_t index, double value);
double tw_round_to(tw_dtype dtype, double value);
void tw_dtype_range(tw_dtype dtype, double *lowest, double *highest);  // of finite values

#endif
