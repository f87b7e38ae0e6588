#include "platform/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix/places.h"

// The descriptor that the path stands for, or -1. Opening it anew would lose the shell's `>>`.
static int descriptor_of(const char *path) {
  if (strcmp(path, "-") == 0) return STDOUT_FILENO;
  const int numbered = tw_path_descriptor(path);
  if (numbered > 0) return numbered;
  struct stat named, held;
  if (stat(path, &named) != 0) return -1;
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fstat(stream, &held) != 0) continue;
    if (held.st_dev == named.st_dev && held.st_ino == named.st_ino) return stream;
  }
  return -1;
}

bool tw_output_is_stdout(const char *path) { return descriptor_of(path) == STDOUT_FILENO; }

int tw_output_check(const char *path) {
  if (descriptor_of(path) >= 0) return 0;
  struct stat facts;
  if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)) return EISDIR;
  if (access(path, W_OK) == 0) return 0;
  if (errno != ENOENT) return errno;
  if (lstat(path, &facts) == 0) return 0;  // a link to a file that is yet to be
  char folder[TW_PATH_BYTES];
  tw_path_folder(path, folder);
  return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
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
#ifdef __APPLE__
  const int cause = (off_t)length <= old_length || ftruncate(file, (off_t)length) == 0 ? 0 : errno;
#else
  const int cause = posix_fallocate(file, 0, (off_t)length);
#endif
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
  char created[TW_PATH_BYTES];
  if (cause && is_new && realpath(path, created)) unlink(created);
  return cause;
}

int tw_output_write(const char *path, const void *bytes, size_t length) {
  const int held = descriptor_of(path);
  return held >= 0 ? write_all(held, bytes, length) : write_named(path, bytes, length);
}

FILE *tw_open_nameless_file(void) { return tmpfile(); }

bool tw_gatherer_open(tw_gatherer *gatherer) {
  *gatherer = (tw_gatherer){0};
  gatherer->stream = open_memstream(&gatherer->text, &gatherer->length);
  return gatherer->stream != NULL;
}

bool tw_gatherer_update(tw_gatherer *gatherer) {
  return fflush(gatherer->stream) == 0 && !ferror(gatherer->stream);
}

void tw_gatherer_close(tw_gatherer *gatherer) {
  (void)fclose(gatherer->stream);
  free(gatherer->text);
}
