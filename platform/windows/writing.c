// Writes whole files. The functions that return an int return 0 or a value of errno.
#include <errno.h>

#include "platform/windows/api.h"

static int write_all(HANDLE file, const char *bytes, size_t length) {
  while (length > 0) {
    DWORD count = 0;
    if (!WriteFile(file, bytes, (DWORD)min(length, 1 << 24), &count, NULL)) return tw_last_cause();
    bytes += count;
    length -= count;
  }
  return 0;
}

static bool move_to(HANDLE file, uint64_t place) {
  return SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = (LONGLONG)place}, NULL, FILE_BEGIN);
}

static int write_at(HANDLE file, const char *bytes, size_t begin, size_t end) {
  const int cause =
      move_to(file, begin) ? write_all(file, bytes + begin, end - begin) : tw_last_cause();
  return cause != 0 || FlushFileBuffers(file) ? cause : tw_last_cause();
}

// What makes the file longer goes first, since that is what a full disk refuses.
static int overwrite(HANDLE file, const char *bytes, size_t length) {
  tw_file_facts old;
  int cause = tw_look_at_handle(file, &old);
  if (cause != 0) return cause;
  if (old.kind == TW_FOLDER) return EISDIR;
  if (old.kind == TW_OTHER_FILE) return write_all(file, bytes, length);
  const size_t shared = (size_t)min(old.bytes, length);
  cause = write_at(file, bytes, shared, length);
  if (cause == 0) cause = write_at(file, bytes, 0, shared);
  const bool is_cut = move_to(file, cause == 0 ? length : old.bytes) && SetEndOfFile(file);
  return cause != 0 || is_cut ? cause : tw_last_cause();
}

// In place, since no file can take the name of one that is open, as a locked one is.
int tw_write_file(const char *path, const void *bytes, size_t length, unsigned mode) {
  (void)mode;
  const DWORD access = GENERIC_WRITE | FILE_READ_ATTRIBUTES;
  HANDLE file = NULL;
  int cause = tw_open_handle(path, access, OPEN_EXISTING, &file);
  const bool is_new = cause == ENOENT;
  if (is_new) cause = tw_open_handle(path, access, OPEN_ALWAYS, &file);
  if (cause != 0) return cause;
  cause = overwrite(file, bytes, length);
  CloseHandle(file);
  if (cause != 0 && is_new) (void)tw_remove_file(path);
  return cause;
}

static int rename_over(const char *path, const char *target) {
  tw_wide_text from, to;
  int cause = tw_widen_path(path, from);
  if (cause == 0) cause = tw_widen_path(target, to);
  for (int tries = 0; cause == 0 && !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);) {
    if (!tw_may_try_again(&tries)) cause = tw_last_cause();
  }
  return cause;
}

int tw_replace_file(const char *path, const void *bytes, size_t length, unsigned mode) {
  char made[TW_PATH_BYTES];
  // No two threads that are alive have the same number.
  if (snprintf(made, sizeof made, "%s.%08lx" TW_TEMPORARY_SUFFIX, path, GetCurrentThreadId()) >=
      TW_PATH_BYTES) {
    return ENAMETOOLONG;
  }
  int cause = tw_write_file(made, bytes, length, mode);
  if (cause == 0) cause = rename_over(made, path);
  if (cause != 0) (void)tw_remove_file(made);
  return cause;
}
