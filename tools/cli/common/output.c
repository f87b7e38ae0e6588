#include "common/output.h"

#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "platform/outputs.h"

static tw_status report(int cause, const char *path, tw_error *error) {
  if (!cause) return TW_OK;
  return FAIL(error, TW_IO_FAILED, "cannot write %s: %s",
              strcmp(path, "-") == 0 ? "the standard output" : path, strerror(cause));
}

bool output_is_stdout(const char *path) { return path && tw_output_is_stdout(path); }

tw_status output_check(const char *path, tw_error *error) {
  return report(tw_output_check(path), path, error);
}

tw_status output_write(const char *path, const void *bytes, size_t length, tw_error *error) {
  fflush(stdout);
  return report(tw_output_write(path, bytes, length), path, error);
}

tw_status output_profile(const char *path, const tw_profile *profile, tw_error *error) {
  const size_t length = tw_profile_text(profile, NULL, 0);
  char *text = malloc(length + 1);
  const bool is_whole = text && length && tw_profile_text(profile, text, length + 1) == length;
  const tw_status status = is_whole ? output_write(path, text, length, error) : NO_MEMORY(error);
  free(text);
  return status;
}
