#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/fail.h"
#include "common/numbers.h"

// The functions that return an int return 0 or a value of errno, unless they say otherwise.

static tw_status report(int cause, const char *path, tw_error *error) {
  if (!cause) return TW_OK;
  return FAIL(error, TW_IO_FAILED, "cannot write %s: %s",
              strcmp(path, "-") == 0 ? "the standard output" : path, strerror(cause));
}

// The descriptor that the path stands for, or -1. Opening it anew would lose the shell's `>>`.
static int descriptor_of(const char *path) {
  static const char *const FOLDERS[] = {"/dev/fd/", "/proc/self/fd/"};
  if (strcmp(path, "-") == 0) return STDOUT_FILENO;
  for (size_t nth = 0; nth < COUNT(FOLDERS); nth++) {
    if (strncmp(path, FOLDERS[nth], strlen(FOLDERS[nth])) != 0) continue;
    char *end = NULL;
    const long number = strtol(path + strlen(FOLDERS[nth]), &end, 10);
    if (!*end && number > 0 && number <= INT_MAX) return (int)number;
  }
  struct stat named, held;
  if (stat(path, &named) != 0) return -1;
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fstat(stream, &held) != 0) continue;
    if (held.st_dev == named.st_dev && held.st_ino == named.st_ino) return stream;
  }
  return -1;
}

bool output_is_stdout(const char *path) { return path && descriptor_of(path) == STDOUT_FILENO; }

tw_status output_check(const char *path, tw_error *error) {
  if (descriptor_of(path) >= 0) return TW_OK;
  struct stat facts;
  if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)) return report(EISDIR, path, error);
  if (access(path, W_OK) == 0) return TW_OK;
  if (errno != ENOENT) return report(errno, path, error);
  if (lstat(path, &facts) == 0) return TW_OK;  // a link to a file that is yet to be
  char copy[PATH_MAX];
  snprintf(copy, sizeof copy, "%s", path);
  return report(access(dirname(copy), W_OK | X_OK) == 0 ? 0 : errno, path, error);
}

static int write_all(int file, const void *bytes, size_t length) {
  FILE *stream = fdopen(dup(file), "wb");
  if (!stream) return errno;
  const int cause = fwrite(bytes, 1, length, stream) == length ? 0 : errno;
  return fclose(stream) == 0 || cause ? cause : errno;
}

// Claims the room before any old byte is overwritten. Not every file system can.
static int reserve(int file, off_t old_length, size_t length) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && length > limit.rlim_cur) return EFBIG;
  const int cause = posix_fallocate(file, 0, (off_t)length);
  if (cause != ENOSPC && cause != EDQUOT && cause != EFBIG) return 0;
  return ftruncate(file, old_length) == 0 ? cause : errno;
}

static int overwrite(int file, const void *bytes, size_t length) {
  struct stat old;
  if (fstat(file, &old) != 0) return errno;
  if (!S_ISREG(old.st_mode)) return write_all(file, bytes, length);
  int cause = reserve(file, old.st_size, length);
  if (!cause) cause = write_all(file, bytes, length);
  if (!cause && ftruncate(file, (off_t)length) != 0) cause = errno;
  // Some file systems report a lack of room only now.
  if (!cause && fsync(file) != 0 && errno != EINVAL) cause = errno;
  return cause;
}

static int write_named(const char *path, const void *bytes, size_t length) {
  const bool is_new = access(path, F_OK) != 0;
  const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  int cause = overwrite(file, bytes, length);
  if (close(file) != 0 && !cause) cause = errno;
  char created[PATH_MAX];
  if (cause && is_new && realpath(path, created)) unlink(created);
  return cause;
}

tw_status output_write(const char *path, const void *bytes, size_t length, tw_error *error) {
  fflush(stdout);
  const int held = descriptor_of(path);
  return report(held >= 0 ? write_all(held, bytes, length) : write_named(path, bytes, length), path,
                error);
}

tw_status output_profile(const char *path, const tw_profile *profile, tw_error *error) {
  const size_t length = tw_profile_text(profile, NULL, 0);
  char *text = malloc(length + 1);
  const bool is_whole = text && length && tw_profile_text(profile, text, length + 1) == length;
  const tw_status status = is_whole ? output_write(path, text, length, error) : NO_MEMORY(error);
  free(text);
  return status;
}
