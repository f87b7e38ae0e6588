// A directory of checksummed entries, one file each. docs/cache.md has the format and the rules.
#ifndef TW_CACHE_DISK_H
#define TW_CACHE_DISK_H

#include <tilewright/status.h>

#include "base/text.h"
#include "cache/key.h"
#include "platform/files.h"

enum { TW_CACHE_DEFAULT_BYTES = 512 << 20, TW_CACHE_MAX_ENTRY_BYTES = 64 << 20 };

// `given`, or if that is NULL the default directory. Neither need exist.
tw_status tw_cache_locate(const char *given, char directory[TW_PATH_BYTES], tw_error *error);

// Fails if another user can write to the directory. One that does not exist yet is fine.
tw_status tw_cache_check_private(const char *directory, tw_error *error);

typedef struct tw_cache_usage {
  size_t entries;
  uint64_t bytes;  // with what killed writers left behind
} tw_cache_usage;

// These see only the cache's own files. A missing directory is an empty one.
tw_status tw_cache_info(const char *directory, tw_cache_usage *usage, tw_error *error);
tw_status tw_cache_clear(const char *directory, tw_cache_usage *removed, tw_error *error);

// On TW_OK, `payload->data` is NULL if there is no such entry; else the caller frees it.
// A damaged entry is a failure.
tw_status tw_cache_load(const char *directory, tw_key key, tw_text *payload, tw_error *error);

// Marks the entry as just used.
void tw_cache_touch(const char *directory, tw_key key);

// Creates the directory if need be, and then removes the least recently used entries that take it
// past `limit_bytes`.
tw_status tw_cache_store(const char *directory, uint64_t limit_bytes, tw_key key,
                         const void *payload, size_t length, tw_error *error);

// Checks the bytes of an entry's file, and says where in them the payload starts.
tw_status tw_cache_entry_decode(const void *bytes, size_t length, tw_key key,
                                size_t *payload_offset, tw_error *error);

#endif
