#include "base/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/paths.h"

static tw_status open_or_create(const char *path, mode_t mode, tw_file_lock *lock,
                                tw_error *error) {
  while (tw_path_follow_links(path, lock->target)) {
    lock->file = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
    lock->created = lock->file < 0 && errno == ENOENT;
    if (lock->created) {
      TW_TRY(tw_path_make_parents(lock->target, error));
      lock->file = open(lock->target, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      if (lock->file >= 0) tw_path_give_to_folder_owner(lock->target, lock->file);
    }
    if (lock->file >= 0) return TW_OK;
    if (errno != EEXIST) break;  // else another was as quick
  }
  return TW_FAIL(error, TW_IO_FAILED, "cannot write %s: %m", path);
}

static tw_status wait_for(int file, const char *path, struct stat *held, tw_error *error) {
  if (fstat(file, held) != 0 || !S_ISREG(held->st_mode)) {
    return TW_FAIL(error, TW_IO_FAILED, "cannot write %s: it is not a regular file", path);
  }
  while (flock(file, LOCK_EX) != 0) {
    if (errno != EINTR) return TW_FAIL(error, TW_IO_FAILED, "cannot lock %s: %m", path);
  }
  return TW_OK;
}

static bool leads_to(const char *path, const struct stat *file) {
  struct stat named;
  return stat(path, &named) == 0 && named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

tw_status tw_file_lock_take(const char *path, mode_t mode, tw_file_lock *lock, tw_error *error) {
  for (;;) {
    TW_TRY(open_or_create(path, mode, lock, error));
    struct stat held;
    const tw_status status = wait_for(lock->file, path, &held, error);
    // The last holder may have replaced the file.
    if (status == TW_OK && leads_to(path, &held)) return TW_OK;
    (void)close(lock->file);
    TW_TRY(status);
  }
}

void tw_file_lock_release(const tw_file_lock *lock) {
  struct stat held;
  if (lock->created && fstat(lock->file, &held) == 0 && held.st_size == 0 &&
      leads_to(lock->target, &held)) {
    (void)unlink(lock->target);
  }
  (void)close(lock->file);
}
