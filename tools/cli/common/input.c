#include "common/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "platform/files.h"

static tw_status fill(FILE *file, size_t limit, char *text, tw_error *error) {
  const size_t length = fread(text, 1, limit + 1, file);
  if (ferror(file)) return FAIL(error, TW_IO_FAILED, "%s", strerror(errno));
  if (length > limit) return REFUSE("it is larger than the limit of %zu bytes", limit);
  text[length] = '\0';
  if (strlen(text) == length) return TW_OK;
  return REFUSE("byte %zu is NUL, so this is UTF-16 or no text at all; save it as UTF-8",
                strlen(text));
}

tw_status read_stream(FILE *file, size_t limit, char **text, tw_error *error) {
  *text = malloc(limit + 1);  // pages that the file does not reach cost nothing
  const tw_status status = *text ? fill(file, limit, *text, error) : NO_MEMORY(error);
  if (status != TW_OK) free(*text);
  return status;
}

tw_status read_text(const char *path, size_t limit, char **text, tw_error *error) {
  FILE *file = tw_open_file(path, 'r');
  if (!file) return FAIL(error, TW_IO_FAILED, "cannot read %s: %s", path, strerror(errno));
  const tw_status status = read_stream(file, limit, text, error);
  fclose(file);
  if (status != TW_OK) prefix_error(error, "%s", path);
  return status;
}
