#include "scratch.h"

#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"
#include "platform/files.h"

enum { MAX_PATHS = 64 };

static char root[TW_PATH_BYTES];
static char paths[MAX_PATHS][TW_PATH_BYTES];
static size_t path_count;

static void require(bool condition, const char *what) {
  if (condition) return;
  perror(what);
  abort();
}

static char *join(char *path, const char *directory, const char *name) {
  require(snprintf(path, TW_PATH_BYTES, "%s/%s", directory, name) < TW_PATH_BYTES, name);
  return path;
}

static char *next_path(void) {
  require(path_count < MAX_PATHS, "too many scratch paths");
  return paths[path_count++];
}

int scratch_setup(void **state) {
  (void)state;
  const char *base = tw_environment("XDG_CACHE_HOME");
  unsigned tries = 0;
  do {
    char name[64];
    (void)snprintf(name, sizeof name, "tilewright-test-%ld-%u", (long)getpid(), tries++);
    join(root, base ? base : P_tmpdir, name);
  } while (tw_find_file(root) == 0);
  require(tw_path_make_parents(root, NULL) == TW_OK && tw_make_folder(root, false) == 0, root);
  path_count = 0;
  return 0;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)place;
  return kind == FTW_DP ? rmdir(path) : unlink(path);
}

int scratch_teardown(void **state) {
  (void)state;
  return nftw(root, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) { return join(next_path(), root, name); }

void scratch_write(const char *path, const void *bytes, size_t length) {
  FILE *file = tw_open_file(path, 'w');
  require(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0, path);
}

tw_text scratch_read(const char *path) {
  tw_text contents;
  require(tw_file_read(path, SIZE_MAX / 4, &contents, NULL) == TW_OK, path);
  return contents;
}

static void take_only_name(void *taken, const char *name, const tw_file_facts *facts) {
  (void)facts;
  require(!*(char *)taken, "more than one file");
  (void)snprintf(taken, TW_PATH_BYTES, "%s", name);
}

const char *scratch_only_file(const char *directory) {
  char name[TW_PATH_BYTES] = "";
  require(tw_list_folder(directory, take_only_name, name) == 0 && *name, "no file");
  return join(next_path(), directory, name);
}
