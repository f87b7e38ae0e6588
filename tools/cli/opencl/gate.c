#include "opencl/gate.h"

#include <stdint.h>
#include <string.h>

#include <tilewright/dtype.h>

#include "common/fail.h"

// Multiplying by the golden ratio gives a pattern that no pitch repeats.
static void flip_signs(size_t element_bytes, uint8_t *bytes, size_t size) {
  for (uint64_t nth = 0; nth < size / element_bytes; nth++)
    bytes[(nth + 1) * element_bytes - 1] ^= (uint8_t)(nth * 0x9E3779B97F4A7C15U >> 56 & 0x80);
}

tw_status gate_fill(tw_dtype dtype, void *bytes, size_t size, tw_error *error) {
  static const float ONE = 1;
  const size_t element_bytes = tw_dtype_size(dtype, 1);
  TRY(tw_convert(TW_F32, &ONE, dtype, bytes, 1, error));
  for (size_t at = element_bytes; at < size; at += element_bytes)
    memcpy((uint8_t *)bytes + at, bytes, element_bytes);
  flip_signs(element_bytes, bytes, size);
  return TW_OK;
}

void gate_undo(tw_dtype dtype, void *result, size_t size) {
  flip_signs(tw_dtype_size(dtype, 1), result, size);
}
