#include "base/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"

bool tw_environment_is_on(const char *name) {
  const char *value = tw_environment(name);
  return value && strcmp(value, "0") != 0;
}

static tw_status check_length(int length, const char *path, tw_error *error) {
  if (length >= 0 && length < TW_PATH_BYTES) return TW_OK;
  return TW_FAIL(error, TW_IO_FAILED, "the path %.80s... is longer than the limit of %d bytes",
                 path, TW_PATH_BYTES - 1);
}

tw_status tw_path_absolute(const char *given, char path[TW_PATH_BYTES], tw_error *error) {
  if (tw_path_is_absolute(given))
    return check_length(snprintf(path, TW_PATH_BYTES, "%s", given), path, error);
  const int cause = tw_full_path(given, path);
  if (cause == ENAMETOOLONG) return check_length(TW_PATH_BYTES, given, error);
  return tw_file_failure(cause, "find the directory that holds", given, error);
}

tw_status tw_path_locate(const tw_location *location, const char *given, char path[TW_PATH_BYTES],
                         tw_error *error) {
  if (!given || !*given) given = tw_environment(location->own_variable);
  return given ? tw_path_absolute(given, path, error) : tw_path_of_user(location, path, error);
}

tw_status tw_path_of_user(const tw_location *location, char path[TW_PATH_BYTES], tw_error *error) {
  const tw_user_folder *folder = location->folder;
  const char *xdg = tw_environment(folder->xdg_variable);
  // The XDG specification has a relative path ignored.
  if (xdg && tw_path_is_absolute(xdg)) {
    return check_length(snprintf(path, TW_PATH_BYTES, "%s/%s", xdg, location->leaf), path, error);
  }
  const char *home = tw_environment(folder->home_variable);
  if (!home) {
    return TW_FAIL(error, TW_IO_FAILED, "none of $%s, $%s and $%s is set", location->own_variable,
                   folder->xdg_variable, folder->home_variable);
  }
  return check_length(
      snprintf(path, TW_PATH_BYTES, "%s%s/%s", home, folder->below_home, location->leaf), path,
      error);
}

tw_status tw_path_make_parents(const char *path, tw_error *error) {
  char parent[TW_PATH_BYTES];
  TW_TRY(check_length(snprintf(parent, sizeof parent, "%s", path), parent, error));
  for (size_t at = tw_path_root_length(path); path[at]; at++) {
    const bool leads_to_name = path[at + 1] && !tw_is_path_separator(path[at + 1]);
    if (!tw_is_path_separator(path[at]) || !leads_to_name) continue;
    parent[at] = '\0';
    TW_TRY(tw_file_failure(tw_make_folder(parent, true), "create the directory", parent, error));
    parent[at] = path[at];
  }
  return TW_OK;
}
