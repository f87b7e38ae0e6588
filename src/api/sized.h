// Structs that the caller sizes and the library fills.
#ifndef TW_API_SIZED_H
#define TW_API_SIZED_H

#include <stddef.h>

#include "base/error.h"

// Checks that `*given` has room for `size` bytes. A newer header's fields stay as they are.
static inline tw_status tw_check_room(const char *type, const void *given, size_t size,
                                      tw_error *error) {
  if (!given) return TW_FAIL(error, TW_INVALID_ARGUMENT, "the %s is NULL", type);
  const size_t struct_size = *(const size_t *)given;
  if (struct_size >= size) return TW_OK;
  return TW_FAIL(error, TW_INVALID_ARGUMENT, "struct_size is %zu; set it to sizeof(%s), %zu",
                 struct_size, type, size);
}

#endif
