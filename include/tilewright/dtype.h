// Element types on the host: their names, their sizes, and conversion. Needs no OpenCL header.
#ifndef TILEWRIGHT_DTYPE_H
#define TILEWRIGHT_DTYPE_H

#include <stdbool.h>
#include <stddef.h>

#include <tilewright/problem.h>
#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

// Such as "f16" or "q4_k"; NULL for anything that is no type. The types run from TW_F32 up with no
// gap, so a loop can end at the first NULL.
TW_API const char *tw_dtype_name(tw_dtype dtype);

// The type of that name, in any letter case; TW_DTYPE_DEFAULT if there is none.
TW_API tw_dtype tw_dtype_named(const char *name);

// How many elements are stored together: above 1 for a packed type, and 0 for no type.
TW_API size_t tw_dtype_block_length(tw_dtype dtype);

// The bytes that `count` elements take, rounded up to whole blocks.
TW_API size_t tw_dtype_size(tw_dtype dtype, size_t count);

// Whether its blocks hold their own scales, as ggml's do. Such a type takes no tw_scaling.
TW_API bool tw_dtype_has_scales(tw_dtype dtype);

// Copies `count` elements from one type to another, which encodes, decodes or quantises them.
// Floats round to nearest, ties to even. Nothing saturates: a value that overflows `to_dtype`, or
// that an integer type does not hold exactly, is TW_INVALID_ARGUMENT, and the message names it.
// Quantising takes whole blocks, and fits their scales to the extremes.
// Real numbers become complex ones, but not the other way.
// The two arrays must not overlap, and need not be aligned.
TW_API tw_status tw_convert(tw_dtype from_dtype, const void *from, tw_dtype to_dtype, void *to,
                            size_t count, tw_error *error);

#ifdef __cplusplus
}
#endif
#endif
