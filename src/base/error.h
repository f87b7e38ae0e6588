#ifndef TW_BASE_ERROR_H
#define TW_BASE_ERROR_H

#include <tilewright/status.h>

#include "platform/compiler.h"

// Fills `error`, if there is one.
TW_PRINTF(3, 4)
void tw_describe(tw_error *error, tw_status status, const char *format, ...);

// A macro, so that static analysis sees which status comes back.
#define TW_FAIL(error, status, ...) (tw_describe(error, status, __VA_ARGS__), (status))
#define TW_NO_MEMORY(error) TW_FAIL(error, TW_OUT_OF_MEMORY, "out of host memory")

#define TW_TRY(call)                  \
  do {                                \
    const tw_status tried = (call);   \
    if (tried != TW_OK) return tried; \
  } while (0)

#endif
