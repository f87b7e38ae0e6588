#include "platform/windows/api.h"

#include <errno.h>
#include <io.h>
#include <wchar.h>

int tw_widen(const char *text, tw_wide_text wide) {
  const int length =
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, TW_PATH_BYTES);
  return length ? 0 : tw_last_cause();
}

int tw_narrow(const wchar_t *wide, char *text, size_t capacity) {
  const int length = WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)capacity, NULL, NULL);
  return length ? 0 : tw_last_cause();
}

int tw_widen_path(const char *path, tw_wide_text wide) {
  enum { LONGEST_PLAIN = MAX_PATH - 16, LONGEST_PREFIX = 8 };
  tw_wide_text given;
  const int cause = tw_widen(path, given);
  if (cause != 0) return cause;
  const DWORD length = GetFullPathNameW(given, TW_PATH_BYTES, wide, NULL);
  if (length == 0) return tw_last_cause();
  if (length >= TW_PATH_BYTES - LONGEST_PREFIX) return ENAMETOOLONG;
  if (length <= LONGEST_PLAIN || wide[2] == L'?' || wide[2] == L'.') return 0;
  const bool is_remote = wide[0] == L'\\';
  const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
  wmemmove(wide + wcslen(prefix), wide + is_remote, length + 1 - is_remote);
  wmemcpy(wide, prefix, wcslen(prefix));
  return 0;
}

int tw_last_cause(void) {
  switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
      return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_WRITE_PROTECT:
      return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return ENOSPC;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
      return ENAMETOOLONG;
    case ERROR_DIRECTORY:
      return ENOTDIR;
    case ERROR_NO_UNICODE_TRANSLATION:
      return EILSEQ;
    default:
      return EIO;
  }
}

// A file that is being removed denies access, just as one does that is closed to the user.
bool tw_may_try_again(int *tries) {
  const DWORD code = GetLastError();
  const int most = code == ERROR_SHARING_VIOLATION ? 100 : code == ERROR_ACCESS_DENIED ? 5 : 0;
  if ((*tries)++ >= most) return false;
  Sleep(10);
  return true;
}

int tw_open_handle(const char *path, DWORD access, DWORD disposition, HANDLE *file) {
  tw_wide_text wide;
  const int cause = tw_widen_path(path, wide);
  if (cause != 0) return cause;
  int tries = 0;
  do {
    // The flag lets it open a folder too.
    *file = CreateFileW(wide, access, TW_SHARE_ALL, NULL, disposition,
                        disposition == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0, NULL);
    if (*file != INVALID_HANDLE_VALUE) return 0;
  } while (tw_may_try_again(&tries));
  return tw_last_cause();
}

HANDLE tw_handle_of(int descriptor) {
  return (HANDLE)_get_osfhandle(descriptor);  // NOLINT(performance-no-int-to-ptr)
}
