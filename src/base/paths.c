#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/numbers.h"

enum { MAX_LINKS = 40 };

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
  return given ? tw_path_absolute(given, path, error) : tw_path_of_user(location, path, error);
}

tw_status tw_path_of_user(const tw_location *location, char path[PATH_MAX], tw_error *error) {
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

const char *tw_path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void tw_path_folder(const char *path, char folder[PATH_MAX]) {
  (void)snprintf(folder, PATH_MAX, "%.*s.", (int)(tw_path_name(path) - path), path);
}

bool tw_path_follow_links(const char *path, char target[PATH_MAX]) {
  char link[PATH_MAX];
  size_t kept = 0;  // of the target so far: the folder that a relative link starts from
  for (int count = 0; count <= MAX_LINKS; count++) {
    if ((size_t)snprintf(target + kept, PATH_MAX - kept, "%s", path) >= PATH_MAX - kept) {
      errno = ENAMETOOLONG;
      return false;
    }
    if (tw_path_descriptor(target) >= 0) return true;
    const ssize_t length = readlink(target, link, sizeof link - 1);
    if (length < 0) return true;
    link[length] = '\0';
    kept = link[0] == '/' ? 0 : (size_t)(tw_path_name(target) - target);
    path = link;
  }
  errno = ELOOP;
  return false;
}

int tw_path_descriptor(const char *path) {
  static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/"};
  for (size_t nth = 0; nth < TW_COUNT(FOLDERS); nth++) {
    const size_t length = strlen(FOLDERS[nth]);
    uint64_t number = 0;
    if (strncmp(path, FOLDERS[nth], length) == 0 &&
        tw_slice_to_number(tw_slice_of(path + length), &number) && number <= INT_MAX) {
      return (int)number;
    }
  }
  return -1;
}

void tw_path_give_to_folder_owner(const char *path, int file) {
  char folder[PATH_MAX];
  tw_path_folder(path, folder);
  struct stat status;
  // A sticky folder, such as /tmp, is everyone's.
  if (geteuid() != 0 || stat(folder, &status) != 0 || status.st_uid == 0 ||
      (status.st_mode & S_ISVTX)) {
    return;
  }
  (void)!fchown(file, status.st_uid, status.st_gid);
}

static bool make_directory(const char *path) {
  if (access(path, F_OK) == 0) return true;
  if (mkdir(path, S_IRWXU) != 0) return errno == EEXIST;
  const int made = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (made < 0) return false;
  tw_path_give_to_folder_owner(path, made);
  (void)close(made);
  return true;
}

tw_status tw_path_make_parents(const char *path, tw_error *error) {
  char parent[PATH_MAX];
  TW_TRY(check_length(snprintf(parent, sizeof parent, "%s", path), parent, error));
  for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
    if (slash == parent || !slash[strspn(slash, "/")]) continue;
    *slash = '\0';
    if (!make_directory(parent)) {
      return TW_FAIL(error, TW_IO_FAILED, "cannot create the directory %s: %m", parent);
    }
    *slash = '/';
  }
  return TW_OK;
}
