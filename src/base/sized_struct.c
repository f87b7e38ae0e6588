#include "base/sized_struct.h"

#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

enum { MAX_STRUCT_BYTES = 4096 };

static tw_status refuse_size(const char *name, size_t given_size, size_t size, tw_error *error) {
  return TW_FAIL(error, TW_INVALID_ARGUMENT, "struct_size is %zu; set it to sizeof(%s), %zu",
                 given_size, name, size);
}

tw_status tw_sized_struct_read(const char *name, const void *given, size_t first_size, void *copy,
                               size_t size, tw_error *error) {
  memset(copy, 0, size);
  if (!given) return TW_OK;
  const size_t given_size = *(const size_t *)given;
  if (given_size < first_size || given_size > MAX_STRUCT_BYTES) {
    return refuse_size(name, given_size, size, error);
  }
  for (size_t at = size; at < given_size; at++) {
    if (((const char *)given)[at] == 0) continue;
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "%s sets a field at byte %zu, which version %s lacks", name, at, tw_version());
  }
  memcpy(copy, given, TW_MIN(given_size, size));
  return TW_OK;
}

tw_status tw_sized_struct_check_room(const char *name, const void *given, size_t size,
                                     tw_error *error) {
  const size_t given_size = *(const size_t *)given;
  return given_size >= size ? TW_OK : refuse_size(name, given_size, size, error);
}
