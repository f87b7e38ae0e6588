#ifndef TW_TESTS_FUZZ_H
#define TW_TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <tilewright/status.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Whether the call succeeded. If it did not, it must have said why; `error` is cleared for the
// next.
static inline bool accepted(tw_status status, tw_error *error) {
  assert(status == TW_OK || (error->status == status && error->message[0] != '\0'));
  error->message[0] = '\0';
  return status == TW_OK;
}

#endif
