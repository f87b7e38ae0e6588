#include "platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "platform/posix/places.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

bool tw_is_path_separator(char byte) { return byte == '/'; }

bool tw_path_is_absolute(const char *path) { return path[0] == '/'; }

size_t tw_path_root_length(const char *path) { return strspn(path, "/"); }

int tw_full_path(const char *given, char path[TW_PATH_BYTES]) {
  char base[TW_PATH_BYTES];
  if (!getcwd(base, sizeof base)) return errno;
  const int length = snprintf(path, TW_PATH_BYTES, "%s/%s", base, given);
  return length < TW_PATH_BYTES ? 0 : ENAMETOOLONG;
}

static tw_file_facts facts_of(const struct stat *status) {
  return (tw_file_facts){
      .kind = S_ISREG(status->st_mode)   ? TW_REGULAR_FILE
              : S_ISDIR(status->st_mode) ? TW_FOLDER
                                         : TW_OTHER_FILE,
      .bytes = (uint64_t)status->st_size,
      .written = (int64_t)status->st_mtim.tv_sec * 1000000 + status->st_mtim.tv_nsec / 1000,
      .is_anothers = status->st_uid != 0 && status->st_uid != geteuid(),
      .others_may_write = status->st_mode & (S_IWGRP | S_IWOTH),
      .owner = status->st_uid,
      .mode = status->st_mode & ACCESSPERMS,
  };
}

int tw_look_at_file(const char *path, tw_file_facts *facts) {
  struct stat status;
  if (stat(path, &status) != 0) return errno;
  *facts = facts_of(&status);
  return 0;
}

int tw_look_at_stream(FILE *stream, tw_file_facts *facts) {
  struct stat status;
  if (fstat(fileno(stream), &status) != 0) return errno;
  *facts = facts_of(&status);
  return 0;
}

FILE *tw_open_file(const char *path, char mode) {
  return fopen(path, (const char[]){mode, 'e', '\0'});
}

int tw_remove_file(const char *path) { return unlink(path) == 0 ? 0 : errno; }

void tw_touch_file(const char *path) {
  // The file system's own clock ticks too slowly to keep uses in order.
  struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
  (void)clock_gettime(CLOCK_REALTIME, &times[1]);
  (void)utimensat(AT_FDCWD, path, times, 0);
}

int tw_list_folder(const char *path, tw_file_visitor *visit, void *user) {
  DIR *folder = opendir(path);
  if (!folder) return errno;
  for (const struct dirent *found = NULL; (found = readdir(folder));) {
    struct stat status;
    if (fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    const tw_file_facts facts = facts_of(&status);
    if (facts.kind == TW_REGULAR_FILE) visit(user, found->d_name, &facts);
  }
  (void)closedir(folder);
  return 0;
}

int tw_make_folder(const char *path, bool for_parents_owner) {
  if (access(path, F_OK) == 0) return 0;
  if (mkdir(path, S_IRWXU) != 0) return errno == EEXIST ? 0 : errno;
  if (!for_parents_owner) return 0;
  const int made = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (made < 0) return errno;
  tw_path_give_to_folder_owner(path, made);
  (void)close(made);
  return 0;
}
