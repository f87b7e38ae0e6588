// Keeps other threads and processes off a file while it is read, changed and written back.
// The lock is on the file itself, so there is no lock file to own or to leave behind.
#ifndef TW_BASE_FILE_LOCK_H
#define TW_BASE_FILE_LOCK_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include <tilewright/status.h>

typedef struct tw_file_lock {
  int file;
  bool created;
  char target[PATH_MAX];  // where the path's symbolic links lead
} tw_file_lock;

// Waits for the lock. Fails unless this is a regular file that the user may write to. One that is
// missing is created, with its folders.
tw_status tw_file_lock_take(const char *path, mode_t mode, tw_file_lock *lock, tw_error *error);

// Removes a file that was created for the lock, if nothing has been written to it.
void tw_file_lock_release(const tw_file_lock *lock);

#endif
