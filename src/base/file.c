#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

tw_status tw_file_failure(int cause, const char *verb, const char *path, tw_error *error) {
  if (cause == 0) return TW_OK;
  tw_describe(error, TW_IO_FAILED, "cannot %s %s: %s", verb, path, strerror(cause));
  errno = cause;
  return TW_IO_FAILED;
}

// Returns 0 or a value of errno.
static int read_all(FILE *file, size_t limit, tw_text *contents) {
  tw_file_facts facts;
  const int cause = tw_look_at_stream(file, &facts);
  if (cause != 0) return cause;
  if (facts.kind == TW_REGULAR_FILE && facts.bytes > limit) return EFBIG;
  do {
    char chunk[16384];
    clearerr(file);
    const size_t count = fread(chunk, 1, sizeof chunk, file);
    if (ferror(file) && errno != EINTR) return errno;
    if (count > limit - contents->length) return EFBIG;
    tw_text_append(contents, chunk, count);
    if (contents->failed) return ENOMEM;
  } while (!feof(file));
  return 0;
}

tw_status tw_file_read(const char *path, size_t limit, tw_text *contents, tw_error *error) {
  *contents = (tw_text){0};
  FILE *file = tw_open_file(path, 'r');
  if (!file) return tw_file_failure(errno, "read", path, error);
  const int cause = read_all(file, limit, contents);
  (void)fclose(file);
  if (cause == 0) return TW_OK;
  free(contents->data);
  *contents = (tw_text){0};
  if (cause == ENOMEM) return TW_NO_MEMORY(error);
  if (cause != EFBIG) return tw_file_failure(cause, "read", path, error);
  tw_describe(error, TW_IO_FAILED, "%s is larger than the limit of %zu bytes", path, limit);
  errno = cause;
  return TW_IO_FAILED;
}

tw_status tw_file_write(const char *path, const void *bytes, size_t length, unsigned mode,
                        tw_error *error) {
  return tw_file_failure(tw_write_file(path, bytes, length, mode), "write", path, error);
}
