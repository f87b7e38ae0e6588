#include "base/file.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "unit.h"

static char directory[] = "/tmp/tilewright-file-XXXXXX";

static int enter_directory(void **state) {
  (void)state;
  return mkdtemp(directory) ? chdir(directory) : -1;
}

static int remove_directory(void **state) {
  (void)state;
  unlink("file");
  unlink("link");
  return rmdir(directory);
}

static void assert_holds(const char *path, const char *text) {
  tw_text contents;
  ASSERT_OK(tw_file_read(path, strlen(text), &contents, &failure));
  assert_string_equal(contents.data, text);
  free(contents.data);
}

static void reading_stops_at_the_limit(void **state) {
  (void)state;
  ASSERT_OK(tw_file_write("file", "", 0, 0600, &failure));
  assert_holds("file", "");
  ASSERT_OK(tw_file_write("file", "12345", 5, 0600, &failure));
  assert_holds("file", "12345");
  tw_text contents;
  ASSERT_FAILS(tw_file_read("file", 4, &contents, &failure), TW_IO_FAILED, "limit of 4 bytes");
  ASSERT_FAILS(tw_file_read("/dev/zero", 4, &contents, &failure), TW_IO_FAILED, "limit of 4 bytes");
  ASSERT_FAILS(tw_file_read("absent", 4, &contents, &failure), TW_IO_FAILED, "absent");
  assert_int_equal(errno, ENOENT);
}

static void a_failed_write_keeps_the_old_file_and_leaves_no_other(void **state) {
  (void)state;
  ASSERT_OK(tw_file_write("file", "old", 3, 0600, &failure));
  struct rlimit usual;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
  const tw_status status = tw_file_write("file", "too long", 8, 0600, NULL);
  setrlimit(RLIMIT_FSIZE, &usual);
  assert_int_equal(status, TW_IO_FAILED);
  assert_holds("file", "old");
  glob_t found;
  assert_int_equal(glob("*" TW_TEMPORARY_SUFFIX, 0, NULL, &found), GLOB_NOMATCH);
}

static void a_write_keeps_links_and_permissions(void **state) {
  (void)state;
  ASSERT_OK(tw_file_write("file", "old", 3, 0600, &failure));
  assert_int_equal(chmod("file", 0640), 0);
  assert_int_equal(symlink("file", "link"), 0);
  ASSERT_OK(tw_file_write("link", "new", 3, 0666, &failure));
  assert_holds("file", "new");
  struct stat status;
  assert_int_equal(stat("file", &status), 0);
  assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reading_stops_at_the_limit),
      cmocka_unit_test(a_failed_write_keeps_the_old_file_and_leaves_no_other),
      cmocka_unit_test(a_write_keeps_links_and_permissions),
  };
  return cmocka_run_group_tests(tests, enter_directory, remove_directory);
}
