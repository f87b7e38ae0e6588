#include "cache/key.h"

#include <string.h>
#include <xxhash.h>

tw_key tw_key_of(const void *bytes, size_t length) {
  const XXH128_hash_t hash = XXH3_128bits(bytes, length);
  return (tw_key){hash.high64, hash.low64};
}

tw_key tw_key_add(tw_key key, const void *bytes, size_t length) {
  const tw_key pair[2] = {key, tw_key_of(bytes, length)};
  return tw_key_of(pair, sizeof pair);
}

tw_key tw_key_add_text(tw_key key, const char *text) {
  return text ? tw_key_add(key, text, strlen(text)) : tw_key_add(key, "", 0);
}
