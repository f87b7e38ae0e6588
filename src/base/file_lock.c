#include "base/file_lock.h"

#include <errno.h>

#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"

tw_status tw_file_lock_take(const char *path, unsigned mode, tw_file_lock *lock, tw_error *error) {
  int cause = tw_lock_file(path, mode, lock);
  if (cause == ENOENT) {
    TW_TRY(tw_path_make_parents(lock->target, error));
    cause = tw_lock_file(path, mode, lock);
  }
  if (cause != TW_NOT_A_REGULAR_FILE) return tw_file_failure(cause, "write", path, error);
  return TW_FAIL(error, TW_IO_FAILED, "cannot write %s: it is not a regular file", path);
}
