#include "platform/posix/replacement.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix/places.h"

enum { TAG_DIGITS = 8, MAX_STEM_BYTES = NAME_MAX - TAG_DIGITS - sizeof TW_TEMPORARY_SUFFIX };

// How much of the target's name there is room for, in whole UTF-8 characters.
static size_t stem_length(const char *name) {
  size_t length = strnlen(name, MAX_STEM_BYTES);
  while (length > 0 && (name[length] & 0xC0) == 0x80) length--;
  return length;
}

static bool is_named_for(const char *name, const char *target_name) {
  const size_t stem = stem_length(target_name);
  if (strncmp(name, target_name, stem) != 0 || name[stem] != '.') return false;
  const char *tag = name + stem + 1;
  return strspn(tag, "0123456789abcdef") == TAG_DIGITS &&
         strcmp(tag + TAG_DIGITS, TW_TEMPORARY_SUFFIX) == 0;
}

static void remove_abandoned(const char *target) {
  char folder[TW_PATH_BYTES];
  tw_path_folder(target, folder);
  DIR *directory = opendir(folder);
  if (!directory) return;
  for (const struct dirent *found = NULL; (found = readdir(directory));) {
    if (!is_named_for(found->d_name, tw_path_name(target))) continue;
    const int file =
        openat(dirfd(directory), found->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_SH | LOCK_NB) == 0) (void)unlinkat(dirfd(directory), found->d_name, 0);
    (void)close(file);
  }
  (void)closedir(directory);
}

int tw_replacement_open(const char *target, mode_t mode, tw_replacement *made) {
  remove_abandoned(target);
  const char *name = tw_path_name(target);
  const int kept = (int)((size_t)(name - target) + stem_length(name));
  for (;;) {
    uint32_t tag = 0;
    if (getentropy(&tag, sizeof tag) != 0) return errno;
    if (snprintf(made->path, TW_PATH_BYTES, "%.*s.%08x" TW_TEMPORARY_SUFFIX, kept, target, tag) >=
        TW_PATH_BYTES) {
      return ENAMETOOLONG;
    }
    made->file = open(made->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (made->file < 0) return errno;
    // Until it is locked, another writer may take it for abandoned.
    (void)flock(made->file, LOCK_EX);
    if (access(made->path, F_OK) == 0 || errno != ENOENT) return 0;
    (void)close(made->file);
  }
}

int tw_replacement_close(const tw_replacement *made, const char *target, int cause) {
  if (cause == 0 && rename(made->path, target) != 0) cause = errno;
  if (cause != 0) (void)unlink(made->path);
  (void)close(made->file);
  return cause;
}
