#include "platform/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix/places.h"

static int open_or_create(const char *path, mode_t mode, tw_file_lock *lock) {
  while (tw_path_follow_links(path, lock->target)) {
    lock->file = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
    lock->created = lock->file < 0 && errno == ENOENT;
    if (lock->created) {
      lock->file = open(lock->target, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      if (lock->file >= 0) tw_path_give_to_folder_owner(lock->target, lock->file);
    }
    if (lock->file >= 0) return 0;
    if (errno != EEXIST) break;  // else another was as quick
  }
  return errno;
}

static int wait_for(int file, struct stat *held) {
  if (fstat(file, held) != 0 || !S_ISREG(held->st_mode)) return TW_NOT_A_REGULAR_FILE;
  while (flock(file, LOCK_EX) != 0) {
    if (errno != EINTR) return errno;
  }
  return 0;
}

static bool leads_to(const char *path, const struct stat *file) {
  struct stat named;
  return stat(path, &named) == 0 && named.st_dev == file->st_dev && named.st_ino == file->st_ino;
}

int tw_lock_file(const char *path, unsigned mode, tw_file_lock *lock) {
  for (;;) {
    int cause = open_or_create(path, mode, lock);
    if (cause != 0) return cause;
    struct stat held;
    cause = wait_for(lock->file, &held);
    // The last holder may have replaced the file.
    if (cause == 0 && leads_to(path, &held)) return 0;
    (void)close(lock->file);
    if (cause != 0) return cause;
  }
}

void tw_unlock_file(const tw_file_lock *lock) {
  struct stat held;
  if (lock->created && fstat(lock->file, &held) == 0 && held.st_size == 0 &&
      leads_to(lock->target, &held)) {
    (void)unlink(lock->target);
  }
  (void)close(lock->file);
}
