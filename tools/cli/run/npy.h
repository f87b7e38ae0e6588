// NumPy's .npy files, formats 1 to 3.
#ifndef TW_CLI_NPY_H
#define TW_CLI_NPY_H

#include <stdbool.h>

#include <tilewright/problem.h>
#include <tilewright/status.h>

enum { NPY_MAX_RANK = 64, NPY_MAX_HEADER_BYTES = 1 << 16, NPY_TEXT_CAPACITY = 1536 };

typedef struct npy_shape {
  size_t rank;
  size_t extents[NPY_MAX_RANK];
} npy_shape;

typedef struct npy_array {
  npy_shape shape;
  size_t count;  // of elements
  char kind;     // 'f'loat, 'c'omplex, 'i'nteger, 'u'nsigned or 'b'oolean
  size_t item_bytes;
  bool is_swapped;  // the other byte order than the host's
  bool is_fortran;
  const unsigned char *data;
  void *file;  // what npy_load allocated; the owner frees it
} npy_array;

// `array->data` points into `bytes`.
tw_status npy_parse(const void *bytes, size_t length, npy_array *array, tw_error *error);

// Reads no more than the header announces. A failure leaves nothing to free.
tw_status npy_load(const char *path, npy_array *array, tw_error *error);

// Writes the header of an array in C order and the host's byte order, and returns its length.
size_t npy_format_header(const npy_shape *shape, tw_dtype dtype, char header[NPY_TEXT_CAPACITY]);

// As Python prints a tuple.
void npy_format_shape(const npy_shape *shape, char text[NPY_TEXT_CAPACITY]);

// False if the array would exceed what a size_t or any memory can hold.
bool npy_count(const npy_shape *shape, size_t *count);

// TW_DTYPE_DEFAULT where only one of NumPy and Tilewright has the type.
tw_dtype npy_dtype(const npy_array *array);
bool npy_can_store(tw_dtype dtype);

// Copies the elements in C order, as `dtype`. Like tw_convert, it refuses what would saturate.
// On success the caller frees `*elements`.
tw_status npy_convert(const npy_array *array, tw_dtype dtype, void **elements, tw_error *error);

#endif
