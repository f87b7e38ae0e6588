#include "platform/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

#include "platform/windows/api.h"

bool tw_is_path_separator(char byte) { return byte == '/' || byte == '\\'; }

bool tw_path_is_absolute(const char *path) {
  const bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
  return tw_is_path_separator(path[has_drive ? 2 : 0]);
}

static size_t skip_names(const char *path, size_t at, int count) {
  for (; count > 0 && path[at]; at++) count -= tw_is_path_separator(path[at]);
  return at;
}

size_t tw_path_root_length(const char *path) {
  static const char LONG_REMOTE[] = "\\\\?\\UNC\\";
  if (!tw_path_is_absolute(path)) return 0;
  if (strncmp(path, LONG_REMOTE, strlen(LONG_REMOTE)) == 0)
    return skip_names(path, strlen(LONG_REMOTE), 2);
  // Two separators begin a server's name, or the question mark before a drive.
  return tw_is_path_separator(path[1]) ? skip_names(path, 2, 2) : skip_names(path, 0, 1);
}

int tw_full_path(const char *given, char path[TW_PATH_BYTES]) {
  tw_wide_text wide;
  const int cause = tw_widen_path(given, wide);
  return cause != 0 ? cause : tw_narrow(wide, path, TW_PATH_BYTES);
}

static tw_file_facts facts_of(DWORD attributes, DWORD high_bytes, DWORD low_bytes,
                              FILETIME written) {
  const int64_t ticks_before_1970 = 116444736000000000;
  return (tw_file_facts){
      .kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? TW_FOLDER : TW_REGULAR_FILE,
      .bytes = (uint64_t)high_bytes << 32 | low_bytes,
      .written = (tw_ticks_of(written) - ticks_before_1970) / 10,
  };
}

int tw_look_at_handle(HANDLE file, tw_file_facts *facts) {
  *facts = (tw_file_facts){.kind = TW_OTHER_FILE};
  if (GetFileType(file) != FILE_TYPE_DISK) return 0;
  BY_HANDLE_FILE_INFORMATION told;
  if (!GetFileInformationByHandle(file, &told)) return tw_last_cause();
  *facts =
      facts_of(told.dwFileAttributes, told.nFileSizeHigh, told.nFileSizeLow, told.ftLastWriteTime);
  return 0;
}

int tw_look_at_file(const char *path, tw_file_facts *facts) {
  HANDLE file = NULL;
  int cause = tw_open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, &file);
  if (cause != 0) return cause;
  cause = tw_look_at_handle(file, facts);
  CloseHandle(file);
  return cause;
}

int tw_look_at_stream(FILE *stream, tw_file_facts *facts) {
  return tw_look_at_handle(tw_handle_of(_fileno(stream)), facts);
}

// Unlike _wfopen, this lets others remove the file meanwhile.
FILE *tw_open_file(const char *path, char mode) {
  HANDLE file = NULL;
  const DWORD disposition = mode == 'r' ? OPEN_EXISTING : mode == 'w' ? CREATE_ALWAYS : OPEN_ALWAYS;
  errno = tw_open_handle(path, mode == 'r' ? GENERIC_READ : GENERIC_WRITE, disposition, &file);
  if (errno != 0) return NULL;
  tw_file_facts facts;
  const bool is_folder = tw_look_at_handle(file, &facts) == 0 && facts.kind == TW_FOLDER;
  const int descriptor =
      is_folder ? -1 : _open_osfhandle((intptr_t)file, mode == 'a' ? _O_APPEND : 0);
  if (descriptor >= 0) return _fdopen(descriptor, (const char[]){mode, 'b', '\0'});
  CloseHandle(file);
  errno = is_folder ? EISDIR : EMFILE;
  return NULL;
}

int tw_remove_file(const char *path) {
  tw_wide_text wide;
  const int cause = tw_widen_path(path, wide);
  return cause != 0 || DeleteFileW(wide) ? cause : tw_last_cause();
}

void tw_touch_file(const char *path) {
  HANDLE file = NULL;
  if (tw_open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, &file) != 0) return;
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  SetFileTime(file, NULL, NULL, &now);
  CloseHandle(file);
}

int tw_list_folder(const char *path, tw_file_visitor *visit, void *user) {
  char name[TW_PATH_BYTES];
  if (snprintf(name, sizeof name, "%s\\*", path) >= TW_PATH_BYTES) return ENAMETOOLONG;
  tw_wide_text pattern;
  const int cause = tw_widen_path(name, pattern);
  if (cause != 0) return cause;
  WIN32_FIND_DATAW found;
  HANDLE search = FindFirstFileW(pattern, &found);
  if (search == INVALID_HANDLE_VALUE) return tw_last_cause();
  do {
    if (found.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT))
      continue;
    const tw_file_facts facts = facts_of(found.dwFileAttributes, found.nFileSizeHigh,
                                         found.nFileSizeLow, found.ftLastWriteTime);
    if (tw_narrow(found.cFileName, name, sizeof name) == 0) visit(user, name, &facts);
  } while (FindNextFileW(search, &found));
  FindClose(search);
  return 0;
}

// It inherits the access list of the folder above.
int tw_make_folder(const char *path, bool for_parents_owner) {
  (void)for_parents_owner;
  tw_wide_text wide;
  int cause = tw_widen_path(path, wide);
  if (cause != 0 || GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES) return cause;
  if (!CreateDirectoryW(wide, NULL)) cause = tw_last_cause();
  return cause == EEXIST ? 0 : cause;
}
