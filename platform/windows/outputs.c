#include "platform/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/windows/api.h"

bool tw_output_is_stdout(const char *path) { return strcmp(path, "-") == 0; }

int tw_output_check(const char *path) {
  if (tw_output_is_stdout(path)) return 0;
  tw_file_facts facts = {0};
  const int cause = tw_look_at_file(path, &facts);
  if (cause == ENOENT && GetLastError() == ERROR_FILE_NOT_FOUND) return 0;  // its folder is there
  if (cause != 0 || facts.kind == TW_OTHER_FILE) return cause;
  if (facts.kind == TW_FOLDER) return EISDIR;
  FILE *file = tw_open_file(path, 'a');
  return file ? fclose(file) : errno;
}

int tw_output_write(const char *path, const void *bytes, size_t length) {
  if (!tw_output_is_stdout(path)) return tw_write_file(path, bytes, length, 0);
  return fwrite(bytes, 1, length, stdout) == length ? 0 : errno;
}

// tmpfile() may choose the root of the drive, which is closed to users.
FILE *tw_open_nameless_file(void) {
  wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
  if (GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"tw", 0, path)) {
    return _wfopen(path, L"w+bTD");
  }
  errno = tw_last_cause();
  return NULL;
}

bool tw_gatherer_open(tw_gatherer *gatherer) {
  *gatherer = (tw_gatherer){tw_open_nameless_file()};
  return gatherer->stream != NULL;
}

bool tw_gatherer_update(tw_gatherer *gatherer) {
  FILE *stream = gatherer->stream;
  const long length = ftell(stream);
  if (length < 0 || ferror(stream) || fseek(stream, 0, SEEK_SET) != 0) return false;
  free(gatherer->text);
  gatherer->length = (size_t)length;
  gatherer->text = calloc(gatherer->length + 1, 1);
  const bool is_read =
      gatherer->text && fread(gatherer->text, 1, gatherer->length, stream) == gatherer->length;
  return fseek(stream, 0, SEEK_END) == 0 && is_read;
}

void tw_gatherer_close(tw_gatherer *gatherer) {
  (void)fclose(gatherer->stream);
  free(gatherer->text);
}
