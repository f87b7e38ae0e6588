// The element types once more, in plain scalar code that shares nothing with the library's.
#ifndef TW_TESTS_FORMATS_H
#define TW_TESTS_FORMATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tilewright/problem.h>

const char *format_name(tw_dtype dtype);
size_t format_block_elements(tw_dtype dtype);  // the fewest that fill whole bytes, or a ggml block
size_t format_bytes(tw_dtype dtype, size_t elements);
size_t format_unit_bytes(tw_dtype dtype);  // what offsets and strides count
bool format_is_packed(tw_dtype dtype);
bool format_is_ggml(tw_dtype dtype);
bool format_is_integer(tw_dtype dtype);  // i8, u8 or i32
bool format_is_fp8(tw_dtype dtype);

// Positive values of a float that is not packed; zeros for any other type.
typedef struct format_range {
  double smallest, smallest_normal, largest;
} format_range;

format_range format_range_of(tw_dtype dtype);

// Where a ggml block has its f16 scale, and after it perhaps a minimum.
typedef struct format_halves {
  size_t first_byte, count;
} format_halves;

format_halves format_halves_of(tw_dtype dtype);

// The largest code of a ggml block that has a minimum; 0 for the others.
int format_top_code(tw_dtype dtype);

// An element of a ggml block is code * scale + minimum.
typedef struct format_parts {
  double code, scale, minimum;
} format_parts;

format_parts format_read_parts(tw_dtype dtype, const uint8_t *slice, size_t index);
double format_read(tw_dtype dtype, const uint8_t *slice, size_t index);

// Not for packed types. To nearest even; integers and fp8 saturate.
double format_round(tw_dtype dtype, double value);
void format_write(tw_dtype dtype, uint8_t *slice, size_t index, double value);

#endif
