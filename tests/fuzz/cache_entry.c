// An entry that passes fails under another key, cut short, or with any byte changed.
#include "cache/disk.h"
#include "fuzz.h"

static bool passes(const uint8_t *data, size_t size, tw_key key) {
  tw_error error = {0};
  size_t offset;
  if (!accepted(tw_cache_entry_decode(data, size, key, &offset, &error), &error)) return false;
  assert(offset <= size);
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const tw_key seed_key = {1, 2};
  if (!passes(data, size, seed_key)) return 0;
  assert(!passes(data, size, (tw_key){1, 3}));
  uint8_t *changed = memcpy(malloc(size), data, size);
  for (size_t at = 0; at < size; at++) {
    changed[at] ^= 1;
    assert(!passes(changed, size, seed_key) && !passes(data, at, seed_key));
    changed[at] ^= 1;
  }
  free(changed);
  return 0;
}
