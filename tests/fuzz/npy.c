// An array that is accepted lies within its file, and converts without leaving it.
#include "run/npy.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tw_error error = {0};
  npy_array array;
  if (!accepted(npy_parse(data, size, &array, &error), &error)) return 0;
  assert(array.data >= data &&
         array.count <= (size_t)(data + size - array.data) / array.item_bytes);

  char shape[NPY_TEXT_CAPACITY];
  npy_format_shape(&array.shape, shape);
  const tw_dtype dtypes[] = {TW_F32, TW_F16, TW_F64, TW_I8};
  for (size_t nth = 0; nth < sizeof dtypes / sizeof *dtypes; nth++) {
    void *elements;
    if (accepted(npy_convert(&array, dtypes[nth], &elements, &error), &error)) free(elements);
  }
  return 0;
}
