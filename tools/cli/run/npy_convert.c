#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "run/npy.h"

typedef union item {
  unsigned char bytes[16];
  int8_t i8;
  int16_t i16;
  int32_t i32;
  int64_t i64;
  uint16_t u16;
  uint32_t u32;
  uint64_t u64;
} item;

static item item_at(const npy_array *array, size_t index) {
  const unsigned char *stored = array->data + index * array->item_bytes;
  const size_t last_of_part = array->item_bytes / (array->kind == 'c' ? 2 : 1) - 1;
  item value = {{0}};
  for (size_t nth = 0; nth < array->item_bytes; nth++) {
    value.bytes[nth] = stored[array->is_swapped ? nth ^ last_of_part : nth];
  }
  return value;
}

static double integer_value(const npy_array *array, item value) {
  const bool is_signed = array->kind == 'i';
  switch (array->item_bytes) {
    case 1:
      if (array->kind == 'b') return value.bytes[0] != 0;
      return is_signed ? value.i8 : value.bytes[0];
    case 2:
      return is_signed ? value.i16 : value.u16;
    case 4:
      return is_signed ? (double)value.i32 : (double)value.u32;
    default:
      return is_signed ? (double)value.i64 : (double)value.u64;
  }
}

// Walks an array in C order, whatever the order of its storage.
typedef struct walk {
  size_t index;
  size_t position[NPY_MAX_RANK];
  size_t strides[NPY_MAX_RANK];
} walk;

static void step(const npy_array *array, walk *at) {
  if (!array->is_fortran) {
    at->index++;
    return;
  }
  for (size_t axis = array->shape.rank; axis-- > 0;) {
    at->index += at->strides[axis];
    if (++at->position[axis] < array->shape.extents[axis]) return;
    at->index -= at->position[axis] * at->strides[axis];
    at->position[axis] = 0;
  }
}

// Puts the elements in C order and the host's byte order: as they are, or else as doubles.
static void gather(const npy_array *array, bool as_doubles, char *elements) {
  walk at = {.strides = {1}};
  for (size_t axis = 1; axis < array->shape.rank; axis++) {
    at.strides[axis] = at.strides[axis - 1] * array->shape.extents[axis - 1];
  }
  for (size_t nth = 0; nth < array->count; nth++, step(array, &at)) {
    const item stored = item_at(array, at.index);
    if (as_doubles) {
      const double value = integer_value(array, stored);
      memcpy(elements + nth * sizeof value, &value, sizeof value);
    } else {
      memcpy(elements + nth * array->item_bytes, stored.bytes, array->item_bytes);
    }
  }
}

static tw_status convert_into(const npy_array *array, tw_dtype dtype, void *elements,
                              tw_error *error) {
  const tw_dtype own = npy_dtype(array);
  if (own && !array->is_swapped && !array->is_fortran) {
    return tw_convert(own, array->data, dtype, elements, array->count, error);
  }
  const tw_dtype gathered_dtype = own ? own : TW_F64;
  char *gathered = malloc(tw_dtype_size(gathered_dtype, array->count) + 1);
  if (!gathered) return NO_MEMORY(error);
  gather(array, !own, gathered);
  const tw_status status =
      tw_convert(gathered_dtype, gathered, dtype, elements, array->count, error);
  free(gathered);
  return status;
}

tw_status npy_convert(const npy_array *array, tw_dtype dtype, void **elements, tw_error *error) {
  *elements = malloc(tw_dtype_size(dtype, array->count) + 1);
  if (!*elements) return NO_MEMORY(error);
  const tw_status status = convert_into(array, dtype, *elements, error);
  if (status != TW_OK) {
    free(*elements);
    *elements = NULL;
  }
  return status;
}
