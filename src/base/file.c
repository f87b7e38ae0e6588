#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

// The functions that return an int return 0 or a value of errno.

static tw_status report(int cause, const char *verb, const char *path, tw_error *error) {
  errno = cause;
  tw_describe(error, TW_IO_FAILED, "cannot %s %s: %m", verb, path);
  errno = cause;
  return TW_IO_FAILED;
}

static int read_all(int file, size_t limit, tw_text *contents) {
  struct stat status;
  if (fstat(file, &status) != 0) return errno;
  if (S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit) return EFBIG;
  for (;;) {
    char chunk[16384];
    const ssize_t count = read(file, chunk, sizeof chunk);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return errno;
    if ((size_t)count > limit - contents->length) return EFBIG;
    tw_text_append(contents, chunk, (size_t)count);
    if (contents->failed) return ENOMEM;
    if (count == 0) return 0;
  }
}

tw_status tw_file_read(const char *path, size_t limit, tw_text *contents, tw_error *error) {
  *contents = (tw_text){0};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return report(errno, "read", path, error);
  const int cause = read_all(file, limit, contents);
  (void)close(file);
  if (cause == 0) return TW_OK;
  free(contents->data);
  *contents = (tw_text){0};
  if (cause == ENOMEM) return TW_NO_MEMORY(error);
  if (cause != EFBIG) return report(cause, "read", path, error);
  tw_describe(error, TW_IO_FAILED, "%s is larger than the limit of %zu bytes", path, limit);
  errno = cause;
  return TW_IO_FAILED;
}

static int write_and_close(int file, const char *bytes, size_t length) {
  int cause = 0;
  while (length > 0 && cause == 0) {
    const ssize_t count = write(file, bytes, length);
    if (count >= 0) {
      bytes += count;
      length -= (size_t)count;
    } else if (errno != EINTR) {
      cause = errno;
    }
  }
  // A pipe or a device has nothing to sync, and says so with EINVAL.
  if (cause == 0 && fsync(file) != 0 && errno != EINVAL) cause = errno;
  if (close(file) != 0 && cause == 0) cause = errno;
  return cause;
}

static int replace(const char *path, const void *bytes, size_t length, mode_t mode, bool exact) {
  uint32_t tag = 0;
  if (getentropy(&tag, sizeof tag) != 0) return errno;
  char temporary[PATH_MAX];
  if (snprintf(temporary, sizeof temporary, "%s.%08x" TW_TEMPORARY_SUFFIX, path, tag) >= PATH_MAX) {
    return ENAMETOOLONG;
  }
  const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0) return errno;
  if (exact) (void)fchmod(file, mode);
  int cause = write_and_close(file, bytes, length);
  if (cause == 0 && rename(temporary, path) != 0) cause = errno;
  if (cause != 0) (void)unlink(temporary);
  return cause;
}

static int write_file(const char *path, const void *bytes, size_t length, mode_t mode) {
  struct stat old;
  if (stat(path, &old) != 0) return replace(path, bytes, length, mode, false);
  if (!S_ISREG(old.st_mode)) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : write_and_close(file, bytes, length);
  }
  char target[PATH_MAX];
  if (!realpath(path, target)) return errno;
  return replace(target, bytes, length, old.st_mode & ACCESSPERMS, true);
}

tw_status tw_file_write(const char *path, const void *bytes, size_t length, mode_t mode,
                        tw_error *error) {
  const int cause = write_file(path, bytes, length, mode);
  return cause == 0 ? TW_OK : report(cause, "write", path, error);
}
