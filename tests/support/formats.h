// The element types once more, in plain scalar code that shares nothing with the library's.
#ifndef TW_TESTS_FORMATS_H
#define TW_TESTS_FORMATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tilewright/problem.h>

size_t format_bytes(tw_dtype dtype, size_t elements);
bool format_is_packed(tw_dtype dtype);
bool format_is_ggml(tw_dtype dtype);
bool format_is_integer(tw_dtype dtype);  // i8, u8 or i32

double format_read(tw_dtype dtype, const uint8_t *slice, size_t index);

// Not for packed types. To nearest even; integers and fp8 saturate.
double format_round(tw_dtype dtype, double value);
void format_write(tw_dtype dtype, uint8_t *slice, size_t index, double value);

#endif
