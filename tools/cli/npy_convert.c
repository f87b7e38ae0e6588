#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "npy.h"
#include "problem/codec.h"

typedef union item {
  unsigned char bytes[8];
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
  item value = {{0}};
  for (size_t nth = 0; nth < array->item_bytes; nth++) {
    value.bytes[nth] = stored[array->is_swapped ? array->item_bytes - 1 - nth : nth];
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

static tw_status convert_items(const npy_array *array, tw_dtype dtype, char *elements,
                               tw_error *error) {
  const tw_dtype own_dtype = npy_dtype(array);
  const tw_dtype_info *info = tw_dtype_info_of(dtype);
  walk at = {.strides = {1}};
  for (size_t axis = 1; axis < array->shape.rank; axis++) {
    at.strides[axis] = at.strides[axis - 1] * array->shape.extents[axis - 1];
  }
  for (size_t nth = 0; nth < array->count; nth++, step(array, &at)) {
    const item stored = item_at(array, at.index);
    if (own_dtype == dtype) {
      memcpy(elements + nth * array->item_bytes, stored.bytes, array->item_bytes);
      continue;
    }
    const double value =
        array->kind == 'f' ? tw_decode(own_dtype, stored.bytes, 0) : integer_value(array, stored);
    tw_encode(dtype, elements, nth, value);
    if (info->kind == TW_KIND_INTEGER && tw_decode(dtype, elements, nth) != value) {
      return TW_FAIL(error, TW_INVALID_ARGUMENT, "element %zu is %.17g, which %s cannot hold", nth,
                     value, info->name);
    }
  }
  return TW_OK;
}

tw_status npy_convert(const npy_array *array, tw_dtype dtype, void **elements, tw_error *error) {
  const size_t size = array->count * tw_dtype_unit_bytes(dtype);
  char *converted = malloc(size + 1);
  if (!converted) return TW_NO_MEMORY(error);
  tw_status status = TW_OK;
  if (npy_dtype(array) == dtype && !array->is_swapped && !array->is_fortran) {
    memcpy(converted, array->data, size);
  } else {
    status = convert_items(array, dtype, converted, error);
  }
  if (status == TW_OK) {
    *elements = converted;
  } else {
    free(converted);
  }
  return status;
}
