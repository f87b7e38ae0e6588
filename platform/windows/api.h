// <windows.h>, with its text, its errors and its handles in our terms.
// The functions that return an int return 0 or a value of errno.
#ifndef TW_PLATFORM_WINDOWS_API_H
#define TW_PLATFORM_WINDOWS_API_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "platform/files.h"

typedef wchar_t tw_wide_text[TW_PATH_BYTES];

int tw_widen(const char *text, tw_wide_text wide);
int tw_narrow(const wchar_t *wide, char *text, size_t capacity);

// An absolute path, in the form that may be longer than MAX_PATH if it is near that.
int tw_widen_path(const char *path, tw_wide_text wide);

int tw_last_cause(void);  // GetLastError

// After a failure: whether another program may have the file open for a moment, as a virus scanner
// does. If so, it waits a little. `tries` starts at 0.
bool tw_may_try_again(int *tries);

enum { TW_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// CreateFile, with which others may go on using the file.
int tw_open_handle(const char *path, DWORD access, DWORD disposition, HANDLE *file);

int tw_look_at_handle(HANDLE file, tw_file_facts *facts);
HANDLE tw_handle_of(int descriptor);

static inline int64_t tw_ticks_of(FILETIME time) {
  return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

#endif
