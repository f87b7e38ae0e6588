#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "other_user.h"
#include "platform/posix/replacement.h"
#include "scratch.h"
#include "unit.h"

static int enter_scratch(void **state) {
  return scratch_setup(state) || chdir(scratch_path("")) || chmod(".", 0777);
}

#define FILE_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, scratch_teardown)

static tw_status write_text(const char *path, const char *text, tw_error *error) {
  return tw_file_write(path, text, strlen(text), 0644, error);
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

static void assert_no_temporary_file(void) {
  glob_t found;
  assert_int_equal(glob("*" TW_TEMPORARY_SUFFIX, 0, NULL, &found), GLOB_NOMATCH);
}

static void a_failed_write_keeps_the_old_file_and_leaves_no_other(void **state) {
  (void)state;
  ASSERT_OK(write_text("file", "old", &failure));
  ASSERT_OK(write_text("linked", "old", &failure));
  assert_int_equal(link("linked", "twin"), 0);
  struct rlimit usual;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
  const tw_status by_rename = write_text("file", "too long", NULL);
  const tw_status in_place = write_text("linked", "too long", NULL);
  setrlimit(RLIMIT_FSIZE, &usual);
  assert_true(by_rename == TW_IO_FAILED && in_place == TW_IO_FAILED);
  assert_holds("file", "old");
  assert_holds("linked", "old");
  assert_no_temporary_file();
  ASSERT_FAILS(write_text("/dev/full", "new", &failure), TW_IO_FAILED, "/dev/full");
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

static void a_hard_link_is_not_split(void **state) {
  (void)state;
  ASSERT_OK(write_text("file", "old", &failure));
  assert_int_equal(link("file", "twin"), 0);
  ASSERT_OK(write_text("file", "longer", &failure));
  assert_holds("twin", "longer");
  ASSERT_OK(write_text("twin", "s", &failure));
  assert_holds("file", "s");
}

static void a_dangling_link_gets_its_file(void **state) {
  (void)state;
  assert_int_equal(mkdir("folder", 0700), 0);
  assert_int_equal(symlink("folder/second", "first") | symlink("../file", "folder/second"), 0);
  ASSERT_OK(write_text("first", "new", &failure));
  assert_holds("file", "new");
  assert_int_equal(symlink("loop", "loop") | symlink("absent/file", "lost"), 0);
  ASSERT_FAILS(write_text("loop", "new", &failure), TW_IO_FAILED, "symbolic links");
  ASSERT_FAILS(write_text("lost", "new", &failure), TW_IO_FAILED, "No such file");
}

static void a_name_may_be_as_long_as_the_system_allows(void **state) {
  (void)state;
  char name[NAME_MAX + 2] = "";
  memset(name, 'n', NAME_MAX);
  ASSERT_OK(write_text(name, "old", &failure));
  ASSERT_OK(write_text(name, "new", &failure));
  assert_holds(name, "new");
  name[NAME_MAX] = 'n';
  ASSERT_FAILS(write_text(name, "new", &failure), TW_IO_FAILED, "too long");
  assert_no_temporary_file();
}

static void a_descriptor_is_written_where_it_stands(void **state) {
  (void)state;
  ASSERT_OK(write_text("log", "old ", &failure));
  const int file = open("log", O_WRONLY | O_APPEND);
  char name[32];
  (void)snprintf(name, sizeof name, "/dev/fd/%d", file);
  assert_int_equal(symlink(name, "stdout"), 0);
  ASSERT_OK(write_text("stdout", "new", &failure));
  close(file);
  assert_holds("log", "old new");
}

static void the_file_decides_who_may_write_and_not_its_folder(void **state) {
  (void)state;
  ASSERT_OK(write_text("read-only", "old", &failure));
  ASSERT_OK(write_text("writable", "old", &failure));
  assert_int_equal(chmod("read-only", 0444) | chmod("writable", 0666), 0);
  give_up_root();
  const tw_status read_only = write_text("read-only", "new", NULL);
  regain_root();
  assert_int_equal(chmod(".", 0555), 0);
  give_up_root();
  const tw_status in_closed_folder = write_text("writable", "new", NULL);
  regain_root();
  assert_int_equal(chmod(".", 0777), 0);
  assert_true(read_only == TW_IO_FAILED && in_closed_folder == TW_OK);
  assert_holds("read-only", "old");
  assert_holds("writable", "new");
}

static void a_file_keeps_its_owner_whoever_writes_it(void **state) {
  (void)state;
  if (geteuid() != 0) skip();
  ASSERT_OK(write_text("theirs", "old", &failure));
  ASSERT_OK(write_text("roots", "old", &failure));
  assert_int_equal(chown("theirs", OTHER_USER, OTHER_USER) | chmod("roots", 0666), 0);
  ASSERT_OK(write_text("theirs", "new", &failure));
  give_up_root();
  const tw_status status = write_text("roots", "new", NULL);
  regain_root();
  assert_true(status == TW_OK && is_owned_by("theirs", OTHER_USER) && is_owned_by("roots", 0));
  assert_holds("theirs", "new");
  assert_holds("roots", "new");
  assert_no_temporary_file();
}

static void a_write_clears_up_after_killed_writers_only(void **state) {
  (void)state;
  tw_replacement living;
  tw_replacement killed;
  assert_int_equal(tw_replacement_open("file", 0600, &living), 0);
  assert_int_equal(tw_replacement_open("file", 0600, &killed), 0);
  close(killed.file);
  ASSERT_OK(write_text("file.2024.tmp", "a person's", &failure));
  ASSERT_OK(write_text("file", "new", &failure));
  assert_int_not_equal(access(killed.path, F_OK), 0);
  assert_int_equal(tw_replacement_close(&living, "file", 0), 0);
  assert_holds("file.2024.tmp", "a person's");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FILE_TEST(reading_stops_at_the_limit),
      FILE_TEST(a_failed_write_keeps_the_old_file_and_leaves_no_other),
      FILE_TEST(a_write_keeps_links_and_permissions),
      FILE_TEST(a_hard_link_is_not_split),
      FILE_TEST(a_dangling_link_gets_its_file),
      FILE_TEST(a_name_may_be_as_long_as_the_system_allows),
      FILE_TEST(a_descriptor_is_written_where_it_stands),
      FILE_TEST(the_file_decides_who_may_write_and_not_its_folder),
      FILE_TEST(a_file_keeps_its_owner_whoever_writes_it),
      FILE_TEST(a_write_clears_up_after_killed_writers_only),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
