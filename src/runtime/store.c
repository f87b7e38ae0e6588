#include "runtime/store.h"

#include "base/numbers.h"
#include "base/paths.h"
#include "cache/disk.h"

// Empties a path that cannot be used, and logs why.
static void vet_directory(const tw_store *store, char *directory, tw_status located,
                          tw_error *reason) {
  if (located == TW_OK && tw_cache_check_private(directory, reason) == TW_OK) return;
  tw_log(&store->logger, TW_LOG_WARNING, "no disk cache: %s", reason->message);
  *directory = '\0';
}

void tw_store_locate(const tw_context_options *options, tw_store *store) {
  *store = (tw_store){
      .logger = {options->log, options->log_user},
      .limit_bytes = options->disk_cache_bytes ? options->disk_cache_bytes : TW_CACHE_DEFAULT_BYTES,
  };
  tw_error reason;
  if (!options->no_disk_cache) {
    vet_directory(store, store->directory,
                  tw_cache_locate(options->cache_dir, store->directory, &reason), &reason);
  }
  const char *shipped = options->shipped_cache_dir;
  if (!shipped && !options->no_disk_cache) shipped = tw_environment("TILEWRIGHT_SHIPPED_CACHE_DIR");
  if (shipped && *shipped) {
    vet_directory(store, store->shipped_directory,
                  tw_path_absolute(shipped, store->shipped_directory, &reason), &reason);
  }
}

bool tw_store_load(const tw_store *store, tw_key key, tw_text *payload) {
  const char *const layers[] = {store->directory, store->shipped_directory};
  for (size_t nth = 0; nth < TW_COUNT(layers); nth++) {
    if (!*layers[nth]) continue;
    tw_error reason;
    if (tw_cache_load(layers[nth], key, payload, &reason) != TW_OK) {
      tw_log(&store->logger, TW_LOG_WARNING, "a cache entry is passed over: %s", reason.message);
    } else if (payload->data) {
      if (layers[nth] == store->directory) tw_cache_touch(layers[nth], key);
      return true;
    }
  }
  return false;
}

void tw_store_save(const tw_store *store, tw_key key, const void *payload, size_t length) {
  tw_error reason;
  if (*store->directory && tw_cache_store(store->directory, store->limit_bytes, key, payload,
                                          length, &reason) != TW_OK) {
    tw_log(&store->logger, TW_LOG_WARNING, "a cache entry is not saved: %s", reason.message);
  }
}
