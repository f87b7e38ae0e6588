#include "cache/disk.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"

#define ENTRY_SUFFIX ".twc"
#define HEX_DIGITS "0123456789abcdef"

enum { KEY_DIGITS = 32, NAME_CAPACITY = 64, ABANDONED_AFTER_SECONDS = 3600 };

typedef struct entry_header {
  char magic[8];
  tw_key key;
  uint64_t length;
  tw_key checksum;
} entry_header;

typedef struct own_file {
  char name[NAME_CAPACITY];
  bool is_entry;  // else one in the making
  uint64_t bytes;
  int64_t used;  // in microseconds since 1970
} own_file;

typedef struct listing {
  const char *directory;
  own_file *files;
  size_t count;
  tw_cache_usage usage;
} listing;

tw_status tw_cache_locate(const char *given, char directory[TW_PATH_BYTES], tw_error *error) {
  const tw_location location = {"TILEWRIGHT_CACHE_DIR", &tw_cache_folder, "tilewright"};
  return tw_path_locate(&location, given, directory, error);
}

static tw_status check_private(const char *path, tw_file_kind kind, tw_error *error) {
  tw_file_facts facts;
  const int cause = tw_look_at_file(path, &facts);
  if (cause != 0) return cause == ENOENT ? TW_OK : tw_file_failure(cause, "use", path, error);
  if (facts.kind != kind) {
    return TW_FAIL(error, TW_IO_FAILED, "%s is not a %s", path,
                   kind == TW_FOLDER ? "directory" : "file");
  }
  if (facts.is_anothers) {
    return TW_FAIL(error, TW_IO_FAILED, "%s is not used, as it belongs to another user (uid %u)",
                   path, facts.owner);
  }
  if (facts.others_may_write) {
    return TW_FAIL(error, TW_IO_FAILED,
                   "%s is not used, as other users can write to it (mode %03o); chmod go-w it",
                   path, facts.mode);
  }
  return TW_OK;
}

tw_status tw_cache_check_private(const char *directory, tw_error *error) {
  return check_private(directory, TW_FOLDER, error);
}

static tw_status entry_path(const char *directory, tw_key key, char path[TW_PATH_BYTES],
                            tw_error *error) {
  const int length = snprintf(path, TW_PATH_BYTES, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX,
                              directory, key.high, key.low);
  if (length < TW_PATH_BYTES) return TW_OK;
  return TW_FAIL(error, TW_IO_FAILED, "the path of the cache, %.80s..., is too long", directory);
}

static entry_header header_of(tw_key key, const void *payload, size_t length) {
  return (entry_header){
      {'T', 'W', 'C', 'A', 'C', 'H', 'E', '1'}, key, length, tw_key_of(payload, length)};
}

tw_status tw_cache_entry_decode(const void *bytes, size_t length, tw_key key,
                                size_t *payload_offset, tw_error *error) {
  *payload_offset = sizeof(entry_header);
  if (length < sizeof(entry_header)) {
    return TW_FAIL(error, TW_IO_FAILED, "its %zu bytes do not hold a header", length);
  }
  const entry_header expected =
      header_of(key, (const char *)bytes + sizeof expected, length - sizeof expected);
  if (memcmp(bytes, &expected, sizeof expected) != 0) {
    return TW_FAIL(error, TW_IO_FAILED, "its %zu bytes do not match its header", length);
  }
  return TW_OK;
}

tw_status tw_cache_load(const char *directory, tw_key key, tw_text *payload, tw_error *error) {
  *payload = (tw_text){0};
  char path[TW_PATH_BYTES];
  TW_TRY(entry_path(directory, key, path, error));
  if (tw_find_file(path) != 0) return TW_OK;
  TW_TRY(tw_cache_check_private(directory, error));
  TW_TRY(check_private(path, TW_REGULAR_FILE, error));
  tw_text file;
  TW_TRY(tw_file_read(path, sizeof(entry_header) + TW_CACHE_MAX_ENTRY_BYTES, &file, error));
  size_t offset = 0;
  tw_error damage;
  if (tw_cache_entry_decode(file.data, file.length, key, &offset, &damage) != TW_OK) {
    free(file.data);
    return TW_FAIL(error, TW_IO_FAILED, "%s is damaged: %s", path, damage.message);
  }
  file.length -= offset;
  memmove(file.data, file.data + offset, file.length + 1);
  *payload = file;
  return TW_OK;
}

void tw_cache_touch(const char *directory, tw_key key) {
  char path[TW_PATH_BYTES];
  if (entry_path(directory, key, path, NULL) == TW_OK) tw_touch_file(path);
}

static bool is_own_name(const char *name, bool *is_entry) {
  if (strlen(name) >= NAME_CAPACITY || strspn(name, HEX_DIGITS) != KEY_DIGITS) return false;
  const char *rest = name + KEY_DIGITS;
  *is_entry = strcmp(rest, ENTRY_SUFFIX) == 0;
  if (*is_entry) return true;
  if (strncmp(rest, ENTRY_SUFFIX ".", strlen(ENTRY_SUFFIX ".")) != 0) return false;
  rest += strlen(ENTRY_SUFFIX ".");
  return strcmp(rest + strspn(rest, HEX_DIGITS), TW_TEMPORARY_SUFFIX) == 0;
}

static void add_if_own(void *files, const char *name, const tw_file_facts *facts) {
  own_file file = {.bytes = facts->bytes, .used = facts->written};
  if (!is_own_name(name, &file.is_entry)) return;
  memcpy(file.name, name, strlen(name) + 1);
  tw_text_append(files, (const char *)&file, sizeof file);
}

// The caller frees `list->files`.
static tw_status listing_open(const char *directory, listing *list, tw_error *error) {
  *list = (listing){directory};
  tw_text files = {0};
  const int cause = tw_list_folder(directory, add_if_own, &files);
  if (cause != 0) return cause == ENOENT ? TW_OK : tw_file_failure(cause, "list", directory, error);
  if (files.failed) {
    free(files.data);
    return TW_NO_MEMORY(error);
  }
  *list = (listing){directory, (own_file *)files.data, files.length / sizeof(own_file)};
  for (size_t nth = 0; nth < list->count; nth++) {
    list->usage.entries += list->files[nth].is_entry;
    list->usage.bytes += list->files[nth].bytes;
  }
  return TW_OK;
}

// A file that another process removed first counts as removed.
static tw_status remove_file(const listing *list, const own_file *file, tw_error *error) {
  char path[TW_PATH_BYTES + NAME_CAPACITY];
  (void)snprintf(path, sizeof path, "%s/%s", list->directory, file->name);
  const int cause = tw_remove_file(path);
  return cause == ENOENT ? TW_OK : tw_file_failure(cause, "remove", path, error);
}

tw_status tw_cache_info(const char *directory, tw_cache_usage *usage, tw_error *error) {
  listing list;
  TW_TRY(listing_open(directory, &list, error));
  *usage = list.usage;
  free(list.files);
  return TW_OK;
}

tw_status tw_cache_clear(const char *directory, tw_cache_usage *removed, tw_error *error) {
  *removed = (tw_cache_usage){0};
  listing list;
  TW_TRY(listing_open(directory, &list, error));
  tw_status status = TW_OK;
  for (size_t nth = 0; nth < list.count; nth++) {
    const own_file *file = &list.files[nth];
    if (remove_file(&list, file, error) == TW_OK) {
      removed->entries += file->is_entry;
      removed->bytes += file->bytes;
    } else {
      status = TW_IO_FAILED;
    }
  }
  free(list.files);
  return status;
}

static int by_last_use(const void *left, const void *right) {
  const int64_t a = ((const own_file *)left)->used;
  const int64_t b = ((const own_file *)right)->used;
  return (a > b) - (a < b);
}

static tw_status trim(const char *directory, uint64_t limit_bytes, tw_error *error) {
  listing list;
  TW_TRY(listing_open(directory, &list, error));
  if (list.count > 0) qsort(list.files, list.count, sizeof(own_file), by_last_use);
  const time_t long_ago = time(NULL) - ABANDONED_AFTER_SECONDS;
  uint64_t bytes = list.usage.bytes;
  for (size_t nth = 0; nth < list.count; nth++) {
    const own_file *file = &list.files[nth];
    const bool abandoned = !file->is_entry && file->used / 1000000 < long_ago;
    if ((bytes > limit_bytes || abandoned) && remove_file(&list, file, NULL) == TW_OK)
      bytes -= file->bytes;
  }
  free(list.files);
  return TW_OK;
}

tw_status tw_cache_store(const char *directory, uint64_t limit_bytes, tw_key key,
                         const void *payload, size_t length, tw_error *error) {
  if (length > TW_CACHE_MAX_ENTRY_BYTES || sizeof(entry_header) + length > limit_bytes) {
    return TW_FAIL(error, TW_IO_FAILED, "an entry of %zu bytes is too large for the cache in %s",
                   length, directory);
  }
  char path[TW_PATH_BYTES];
  TW_TRY(entry_path(directory, key, path, error));
  TW_TRY(tw_path_make_parents(directory, error));
  // Unlike its parents it stays root's, who would not trust another's binaries.
  TW_TRY(
      tw_file_failure(tw_make_folder(directory, false), "create the directory", directory, error));
  TW_TRY(tw_cache_check_private(directory, error));

  const entry_header header = header_of(key, payload, length);
  tw_text file = {0};
  tw_text_append(&file, (const char *)&header, sizeof header);
  tw_text_append(&file, payload, length);
  // Readable by all, for when the directory is shipped; until then the directory keeps it private.
  const tw_status status =
      file.failed ? TW_NO_MEMORY(error)
                  : tw_file_failure(tw_replace_file(path, file.data, file.length, 0644), "write",
                                    path, error);
  free(file.data);
  TW_TRY(status);
  tw_cache_touch(directory, key);
  return trim(directory, limit_bytes, error);
}
