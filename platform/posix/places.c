#include "platform/posix/places.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

const char *tw_path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void tw_path_folder(const char *path, char folder[TW_PATH_BYTES]) {
  (void)snprintf(folder, TW_PATH_BYTES, "%.*s.", (int)(tw_path_name(path) - path), path);
}

bool tw_path_follow_links(const char *path, char target[TW_PATH_BYTES]) {
  char link[TW_PATH_BYTES];
  size_t kept = 0;  // of the target so far: the folder that a relative link starts from
  for (int count = 0; count <= MAX_LINKS; count++) {
    if ((size_t)snprintf(target + kept, TW_PATH_BYTES - kept, "%s", path) >= TW_PATH_BYTES - kept) {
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
  static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/", NULL};
  for (const char *const *folder = FOLDERS; *folder; folder++) {
    if (strncmp(path, *folder, strlen(*folder)) != 0) continue;
    const char *digits = path + strlen(*folder);
    const size_t length = strspn(digits, "0123456789");
    if (length > 0 && length < 10 && !digits[length]) return (int)strtol(digits, NULL, 10);
  }
  return -1;
}

void tw_path_give_to_folder_owner(const char *path, int file) {
  char folder[TW_PATH_BYTES];
  tw_path_folder(path, folder);
  struct stat status;
  // A sticky folder, such as /tmp, is everyone's.
  if (geteuid() != 0 || stat(folder, &status) != 0 || status.st_uid == 0 ||
      (status.st_mode & S_ISVTX)) {
    return;
  }
  (void)!fchown(file, status.st_uid, status.st_gid);
}
