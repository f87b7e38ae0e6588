// Keeps other threads and processes off a file while it is read, changed and written back.
// The lock is on the file itself, so there is no lock file to own or to leave behind.
#ifndef TW_PLATFORM_FILE_LOCK_H
#define TW_PLATFORM_FILE_LOCK_H

#include "platform/files.h"

typedef struct tw_file_lock {
  int file;
  bool created;
  char target[TW_PATH_BYTES];  // where the path's symbolic links lead
} tw_file_lock;

enum { TW_NOT_A_REGULAR_FILE = -1 };

// Waits for the lock on a file that the user may write to, and creates one that is missing.
// Returns 0, TW_NOT_A_REGULAR_FILE or a value of errno: ENOENT if the target's folder is missing.
int tw_lock_file(const char *path, unsigned mode, tw_file_lock *lock);

// Removes a file that was created for the lock, if nothing has been written to it.
void tw_unlock_file(const tw_file_lock *lock);

#endif
