// 128-bit hashes, which name and check what the caches hold.
#ifndef TW_CACHE_KEY_H
#define TW_CACHE_KEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tw_key {
  uint64_t high, low;
} tw_key;

tw_key tw_key_of(const void *bytes, size_t length);

// The key of one more part. Where one part ends and the next begins makes a difference.
tw_key tw_key_add(tw_key key, const void *bytes, size_t length);
tw_key tw_key_add_text(tw_key key, const char *text);  // NULL is the same as ""

static inline bool tw_key_equal(tw_key left, tw_key right) {
  return left.high == right.high && left.low == right.low;
}

#endif
