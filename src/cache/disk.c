#include "cache/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/replacement.h"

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
  struct timespec used;
} own_file;

typedef struct listing {
  DIR *directory;  // NULL if it does not exist
  own_file *files;
  size_t count;
  tw_cache_usage usage;
} listing;

tw_status tw_cache_locate(const char *given, char directory[PATH_MAX], tw_error *error) {
  const tw_location location = {"TILEWRIGHT_CACHE_DIR", "XDG_CACHE_HOME", ".cache", "tilewright"};
  return tw_path_locate(&location, given, directory, error);
}

static tw_status check_private(const char *path, mode_t kind, tw_error *error) {
  struct stat status;
  if (stat(path, &status) != 0) {
    return errno == ENOENT ? TW_OK : TW_FAIL(error, TW_IO_FAILED, "cannot use %s: %m", path);
  }
  if ((status.st_mode & S_IFMT) != kind) {
    return TW_FAIL(error, TW_IO_FAILED, "%s is not a %s", path,
                   kind == S_IFDIR ? "directory" : "file");
  }
  if (status.st_uid != geteuid() && status.st_uid != 0) {
    return TW_FAIL(error, TW_IO_FAILED, "%s is not used, as it belongs to another user (uid %u)",
                   path, (unsigned)status.st_uid);
  }
  if (status.st_mode & (S_IWGRP | S_IWOTH)) {
    return TW_FAIL(error, TW_IO_FAILED,
                   "%s is not used, as other users can write to it (mode %03o); chmod go-w it",
                   path, (unsigned)(status.st_mode & ACCESSPERMS));
  }
  return TW_OK;
}

tw_status tw_cache_check_private(const char *directory, tw_error *error) {
  return check_private(directory, S_IFDIR, error);
}

static tw_status entry_path(const char *directory, tw_key key, char path[PATH_MAX],
                            tw_error *error) {
  const int length = snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX,
                              directory, key.high, key.low);
  if (length < PATH_MAX) return TW_OK;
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
  char path[PATH_MAX];
  TW_TRY(entry_path(directory, key, path, error));
  if (access(path, F_OK) != 0) return TW_OK;
  TW_TRY(tw_cache_check_private(directory, error));
  TW_TRY(check_private(path, S_IFREG, error));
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
  char path[PATH_MAX];
  if (entry_path(directory, key, path, NULL) != TW_OK) return;
  // The file system's own clock ticks too slowly to keep uses in order.
  struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
  (void)clock_gettime(CLOCK_REALTIME, &times[1]);
  (void)utimensat(AT_FDCWD, path, times, 0);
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

static void listing_close(listing *list) {
  if (list->directory) (void)closedir(list->directory);
  free(list->files);
}

static tw_status listing_open(const char *directory, listing *list, tw_error *error) {
  *list = (listing){.directory = opendir(directory)};
  if (!list->directory) {
    return errno == ENOENT ? TW_OK : TW_FAIL(error, TW_IO_FAILED, "cannot list %s: %m", directory);
  }
  tw_text files = {0};
  for (const struct dirent *found = NULL; (found = readdir(list->directory));) {
    own_file file = {0};
    struct stat status;
    if (!is_own_name(found->d_name, &file.is_entry) ||
        fstatat(dirfd(list->directory), found->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode)) {
      continue;
    }
    memcpy(file.name, found->d_name, strlen(found->d_name));
    file.bytes = (uint64_t)status.st_size;
    file.used = status.st_mtim;
    tw_text_append(&files, (const char *)&file, sizeof file);
    list->usage.entries += file.is_entry;
    list->usage.bytes += file.bytes;
  }
  list->files = (own_file *)files.data;
  list->count = files.length / sizeof(own_file);
  if (!files.failed) return TW_OK;
  listing_close(list);
  return TW_NO_MEMORY(error);
}

// A file that another process removed first counts as removed.
static bool remove_file(const listing *list, const own_file *file) {
  return unlinkat(dirfd(list->directory), file->name, 0) == 0 || errno == ENOENT;
}

tw_status tw_cache_info(const char *directory, tw_cache_usage *usage, tw_error *error) {
  listing list;
  TW_TRY(listing_open(directory, &list, error));
  *usage = list.usage;
  listing_close(&list);
  return TW_OK;
}

tw_status tw_cache_clear(const char *directory, tw_cache_usage *removed, tw_error *error) {
  *removed = (tw_cache_usage){0};
  listing list;
  TW_TRY(listing_open(directory, &list, error));
  tw_status status = TW_OK;
  for (size_t nth = 0; nth < list.count; nth++) {
    const own_file *file = &list.files[nth];
    if (remove_file(&list, file)) {
      removed->entries += file->is_entry;
      removed->bytes += file->bytes;
    } else {
      status = TW_FAIL(error, TW_IO_FAILED, "cannot remove %s/%s: %m", directory, file->name);
    }
  }
  listing_close(&list);
  return status;
}

static int by_last_use(const void *left, const void *right) {
  const struct timespec a = ((const own_file *)left)->used;
  const struct timespec b = ((const own_file *)right)->used;
  if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? -1 : 1;
  return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static tw_status trim(const char *directory, uint64_t limit_bytes, tw_error *error) {
  listing list;
  TW_TRY(listing_open(directory, &list, error));
  if (list.count > 0) qsort(list.files, list.count, sizeof(own_file), by_last_use);
  const time_t long_ago = time(NULL) - ABANDONED_AFTER_SECONDS;
  uint64_t bytes = list.usage.bytes;
  for (size_t nth = 0; nth < list.count; nth++) {
    const own_file *file = &list.files[nth];
    const bool abandoned = !file->is_entry && file->used.tv_sec < long_ago;
    if ((bytes > limit_bytes || abandoned) && remove_file(&list, file)) bytes -= file->bytes;
  }
  listing_close(&list);
  return TW_OK;
}

tw_status tw_cache_store(const char *directory, uint64_t limit_bytes, tw_key key,
                         const void *payload, size_t length, tw_error *error) {
  if (length > TW_CACHE_MAX_ENTRY_BYTES || sizeof(entry_header) + length > limit_bytes) {
    return TW_FAIL(error, TW_IO_FAILED, "an entry of %zu bytes is too large for the cache in %s",
                   length, directory);
  }
  char path[PATH_MAX];
  TW_TRY(entry_path(directory, key, path, error));
  TW_TRY(tw_path_make_parents(directory, error));
  // Unlike its parents it stays root's, who would not trust another's binaries.
  if (mkdir(directory, S_IRWXU) != 0 && errno != EEXIST) {
    return TW_FAIL(error, TW_IO_FAILED, "cannot create the directory %s: %m", directory);
  }
  TW_TRY(tw_cache_check_private(directory, error));

  const entry_header header = header_of(key, payload, length);
  tw_text file = {0};
  tw_text_append(&file, (const char *)&header, sizeof header);
  tw_text_append(&file, payload, length);
  // Readable by all, for when the directory is shipped; until then the directory keeps it private.
  const tw_status status = file.failed ? TW_NO_MEMORY(error)
                                       : tw_file_replace(path, file.data, file.length, 0644, error);
  free(file.data);
  TW_TRY(status);
  tw_cache_touch(directory, key);
  return trim(directory, limit_bytes, error);
}
