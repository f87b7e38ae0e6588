#include "platform/file_lock.h"

#include <errno.h>
#include <io.h>

#include "platform/windows/api.h"

// A lock also bars readers from its bytes, so it lies far past the end of the file.
#define LOCKED_BYTE (&(OVERLAPPED){.OffsetHigh = 1 << 30})

static int wait_for(HANDLE file) {
  tw_file_facts facts;
  const int cause = tw_look_at_handle(file, &facts);
  if (cause != 0 || facts.kind == TW_FOLDER) return cause != 0 ? cause : EISDIR;
  if (facts.kind != TW_REGULAR_FILE) return TW_NOT_A_REGULAR_FILE;
  return LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, LOCKED_BYTE) ? 0 : tw_last_cause();
}

int tw_lock_file(const char *path, unsigned mode, tw_file_lock *lock) {
  (void)mode;
  if (snprintf(lock->target, TW_PATH_BYTES, "%s", path) >= TW_PATH_BYTES) return ENAMETOOLONG;
  HANDLE file = NULL;
  int cause = tw_open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, &file);
  lock->created = cause == ENOENT;
  if (lock->created) cause = tw_open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, &file);
  if (cause != 0) return cause;
  cause = wait_for(file);
  if (cause == 0 && (lock->file = _open_osfhandle((intptr_t)file, 0)) < 0) cause = EMFILE;
  if (cause != 0) CloseHandle(file);
  return cause;
}

// Only while nobody else has it open, and so waits for the lock.
static void remove_if_empty(const char *path) {
  tw_wide_text wide;
  if (tw_widen_path(path, wide) != 0) return;
  HANDLE file = CreateFileW(wide, GENERIC_READ | DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) return;
  tw_file_facts facts;
  FILE_DISPOSITION_INFO removal = {tw_look_at_handle(file, &facts) == 0 && facts.bytes == 0};
  SetFileInformationByHandle(file, FileDispositionInfo, &removal, sizeof removal);
  CloseHandle(file);
}

void tw_unlock_file(const tw_file_lock *lock) {
  UnlockFileEx(tw_handle_of(lock->file), 0, 1, 0, LOCKED_BYTE);
  (void)_close(lock->file);
  if (lock->created) remove_if_empty(lock->target);
}
