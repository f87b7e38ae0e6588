// Writes whole files. The functions that return an int return 0 or a value of errno.
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "platform/posix/places.h"
#include "platform/posix/replacement.h"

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
  const size_t shared = (uint64_t)old->st_size < length ? (size_t)old->st_size : length;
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

int tw_write_file(const char *path, const void *bytes, size_t length, unsigned mode) {
  char target[TW_PATH_BYTES];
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

int tw_replace_file(const char *path, const void *bytes, size_t length, unsigned mode) {
  return replace(path, bytes, length, mode, NULL);
}
