// The disk cache as a context sees it: its own directory, and behind that a shipped one.
// What goes wrong in them is logged, and is a miss.
#ifndef TW_RUNTIME_STORE_H
#define TW_RUNTIME_STORE_H

#include "base/text.h"
#include "cache/key.h"
#include "platform/files.h"
#include "runtime/log.h"

typedef struct tw_store {
  tw_logger logger;
  uint64_t limit_bytes;
  char directory[TW_PATH_BYTES];  // each is "" if it is not in use
  char shipped_directory[TW_PATH_BYTES];
} tw_store;

void tw_store_locate(const tw_context_options *options, tw_store *store);

// If there is such an entry, the caller frees `payload->data`.
bool tw_store_load(const tw_store *store, tw_key key, tw_text *payload);
void tw_store_save(const tw_store *store, tw_key key, const void *payload, size_t length);

#endif
