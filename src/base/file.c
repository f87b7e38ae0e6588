#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "base/error.h"
#include "base/numbers.h"
#include "base/paths.h"
#include "base/replacement.h"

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

static int write_and_sync(int file, const char *bytes, size_t length) {
  while (length > 0) {
    const ssize_t count = write(file, bytes, length);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return errno;
    bytes += count;
    length -= (size_t)count;
  }
  // A pipe or a device has nothing to sync, and says so with EINVAL.
  return fsync(file) == 0 || errno == EINVAL ? 0 : errno;
}

// `old`, if there is one, gives the owner and the permissions.
static int replace(const char *path, const void *bytes, size_t length, mode_t mode,
                   const struct stat *old) {
  tw_replacement made;
  int cause = tw_replacement_open(path, mode, &made);
  if (cause != 0) return cause;
  if (old && (fchown(made.file, old->st_uid, old->st_gid) != 0 ||
              fchmod(made.file, old->st_mode & ALLPERMS) != 0)) {
    cause = errno;
  }
  if (cause == 0) cause = write_and_sync(made.file, bytes, length);
  return tw_replacement_close(&made, path, cause);
}

static int write_at(int file, const char *bytes, size_t begin, size_t end) {
  if (lseek(file, (off_t)begin, SEEK_SET) < 0) return errno;
  return write_and_sync(file, bytes + begin, end - begin);
}

// What makes the file longer goes first, since that is what a full disk refuses.
static int overwrite(int file, const struct stat *old, const char *bytes, size_t length) {
  const size_t shared = TW_MIN((uint64_t)old->st_size, length);
  int cause = write_at(file, bytes, shared, length);
  if (cause == 0) cause = write_at(file, bytes, 0, shared);
  if (ftruncate(file, cause == 0 ? (off_t)length : old->st_size) != 0 && cause == 0) cause = errno;
  return cause;
}

static bool has_access_list(int file) {
#ifdef __linux__
  return fgetxattr(file, "system.posix_acl_access", NULL, 0) > 0;
#else
  (void)file;
  return false;
#endif
}

// Unlike a closed folder, another's file or a mount point, these would also stop a write in place.
static bool is_fault_of_storage(int cause) {
  return cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO;
}

static int update(int file, const char *target, const void *bytes, size_t length) {
  struct stat old;
  if (fstat(file, &old) != 0) return errno;
  if (!S_ISREG(old.st_mode)) return write_and_sync(file, bytes, length);
  if (old.st_nlink == 1 && !has_access_list(file)) {
    const int cause = replace(target, bytes, length, S_IRUSR | S_IWUSR, &old);
    if (cause == 0 || is_fault_of_storage(cause)) return cause;
  }
  return overwrite(file, &old, bytes, length);
}

static int write_file(const char *path, const void *bytes, size_t length, mode_t mode) {
  char target[PATH_MAX];
  if (!tw_path_follow_links(path, target)) return errno;
  const int descriptor = tw_path_descriptor(target);
  if (descriptor >= 0) return write_and_sync(descriptor, bytes, length);
  // The system decides whether this user may follow these links, and write where they lead.
  const int file = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
  if (file < 0) return errno == ENOENT ? replace(target, bytes, length, mode, NULL) : errno;
  const int cause = update(file, target, bytes, length);
  (void)close(file);
  return cause;
}

tw_status tw_file_replace(const char *path, const void *bytes, size_t length, mode_t mode,
                          tw_error *error) {
  const int cause = replace(path, bytes, length, mode, NULL);
  return cause == 0 ? TW_OK : report(cause, "write", path, error);
}

tw_status tw_file_write(const char *path, const void *bytes, size_t length, mode_t mode,
                        tw_error *error) {
  const int cause = write_file(path, bytes, length, mode);
  return cause == 0 ? TW_OK : report(cause, "write", path, error);
}
