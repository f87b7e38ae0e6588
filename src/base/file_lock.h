#ifndef TW_BASE_FILE_LOCK_H
#define TW_BASE_FILE_LOCK_H

#include <tilewright/status.h>

#include "platform/file_lock.h"

// As tw_lock_file, but it also creates a missing file's folders.
tw_status tw_file_lock_take(const char *path, unsigned mode, tw_file_lock *lock, tw_error *error);

#endif
