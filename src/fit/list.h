// An array that grows at its end.
#ifndef TW_FIT_LIST_H
#define TW_FIT_LIST_H

#include <stdlib.h>

#include "base/error.h"

// Makes room for item number `count`. `items` is the address of the array's pointer.
static inline tw_status tw_make_room(void *items, size_t count, size_t size, tw_error *error) {
  if (count & (count - 1)) return TW_OK;
  void *grown = realloc(*(void **)items, (count ? 2 * count : 1) * size);
  if (!grown) return TW_NO_MEMORY(error);
  *(void **)items = grown;
  return TW_OK;
}

#define TW_MAKE_ROOM(items, count, error) \
  tw_make_room((void *)&(items), count, sizeof *(items), error)

#endif
