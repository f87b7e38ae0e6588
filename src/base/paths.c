#include "base/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

const char *tw_environment(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

bool tw_environment_is_on(const char *name) {
  const char *value = tw_environment(name);
  return value && strcmp(value, "0") != 0;
}

static tw_status check_length(int length, const char *path, tw_error *error) {
  if (length >= 0 && length < PATH_MAX) return TW_OK;
  return TW_FAIL(error, TW_IO_FAILED, "the path %.80s... is longer than the limit of %d bytes",
                 path, PATH_MAX - 1);
}

tw_status tw_path_absolute(const char *given, char path[PATH_MAX], tw_error *error) {
  char base[PATH_MAX] = "";
  if (given[0] != '/' && !getcwd(base, sizeof base)) {
    return TW_FAIL(error, TW_IO_FAILED, "cannot find the directory that holds %s: %m", given);
  }
  return check_length(snprintf(path, PATH_MAX, "%s%s%s", base, *base ? "/" : "", given), path,
                      error);
}

tw_status tw_path_locate(const tw_location *location, const char *given, char path[PATH_MAX],
                         tw_error *error) {
  if (!given || !*given) given = tw_environment(location->own_variable);
  if (given) return tw_path_absolute(given, path, error);
  const char *xdg = tw_environment(location->xdg_variable);
  // The XDG specification has a relative path ignored.
  if (xdg && xdg[0] == '/') {
    return check_length(snprintf(path, PATH_MAX, "%s/%s", xdg, location->leaf), path, error);
  }
  const char *home = tw_environment("HOME");
  if (!home) {
    return TW_FAIL(error, TW_IO_FAILED, "none of $%s, $%s and $HOME is set", location->own_variable,
                   location->xdg_variable);
  }
  return check_length(
      snprintf(path, PATH_MAX, "%s/%s/%s", home, location->home_folder, location->leaf), path,
      error);
}

tw_status tw_path_make_parents(const char *path, tw_error *error) {
  char parent[PATH_MAX];
  TW_TRY(check_length(snprintf(parent, sizeof parent, "%s", path), parent, error));
  for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
    if (slash == parent) continue;
    *slash = '\0';
    if (access(parent, F_OK) != 0 && mkdir(parent, S_IRWXU) != 0 && errno != EEXIST) {
      return TW_FAIL(error, TW_IO_FAILED, "cannot create the directory %s: %m", parent);
    }
    *slash = '/';
  }
  return TW_OK;
}
