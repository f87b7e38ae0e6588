#include "scratch.h"

#include <ftw.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/paths.h"

enum { MAX_PATHS = 64 };

static char root[PATH_MAX];
static char paths[MAX_PATHS][PATH_MAX];
static size_t path_count;

static void require(bool condition, const char *what) {
  if (condition) return;
  perror(what);
  abort();
}

static char *join(char *path, const char *directory, const char *name) {
  require(snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX, name);
  return path;
}

static char *next_path(void) {
  require(path_count < MAX_PATHS, "too many scratch paths");
  return paths[path_count++];
}

int scratch_setup(void **state) {
  (void)state;
  const char *base = tw_environment("XDG_CACHE_HOME");
  join(root, base ? base : P_tmpdir, "tilewright-test-XXXXXX");
  require(tw_path_make_parents(root, NULL) == TW_OK && mkdtemp(root), root);
  path_count = 0;
  return 0;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

int scratch_teardown(void **state) {
  (void)state;
  return nftw(root, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) { return join(next_path(), root, name); }

void scratch_write(const char *path, const void *bytes, size_t length) {
  FILE *file = fopen(path, "wb");
  require(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0, path);
}

tw_text scratch_read(const char *path) {
  tw_text contents;
  require(tw_file_read(path, SIZE_MAX / 4, &contents, NULL) == TW_OK, path);
  return contents;
}

const char *scratch_only_file(const char *directory) {
  char *path = join(next_path(), directory, "*");
  glob_t found;
  require(glob(path, 0, NULL, &found) == 0 && found.gl_pathc == 1, "not exactly one file");
  (void)snprintf(path, PATH_MAX, "%s", found.gl_pathv[0]);
  globfree(&found);
  return path;
}
