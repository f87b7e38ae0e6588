// The command reports failure as the library does: a status, and a message in a tw_error.
#ifndef TW_CLI_FAIL_H
#define TW_CLI_FAIL_H

#include <tilewright/status.h>

#include "platform/compiler.h"

// Fills `error`, if there is one.
TW_PRINTF(3, 4)
void describe_failure(tw_error *error, tw_status status, const char *format, ...);

// Puts "prefix: " before the message of a failure, and returns its status.
TW_PRINTF(2, 3)
tw_status prefix_error(tw_error *error, const char *format, ...);

// Macros, so that static analysis sees which status comes back.
#define FAIL(error, status, ...) (describe_failure(error, status, __VA_ARGS__), (status))
#define REFUSE(...) FAIL(error, TW_INVALID_ARGUMENT, __VA_ARGS__)
#define NO_MEMORY(error) FAIL(error, TW_OUT_OF_MEMORY, "out of host memory")

#define TRY(call)                     \
  do {                                \
    const tw_status tried = (call);   \
    if (tried != TW_OK) return tried; \
  } while (0)

#endif
