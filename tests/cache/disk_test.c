#include "cache/disk.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

#include "platform/files.h"
#include "platform/system.h"
#include "scratch.h"
#include "unit.h"

enum { HEADER_BYTES = 48, ROOMY = 1 << 30 };

#ifdef _WIN32
#define HOME "LOCALAPPDATA"
#define BELOW_HOME ""
#else
#define HOME "HOME"
#define BELOW_HOME "/.cache"
#endif

static const char PAYLOAD[] = "a binary\0with a NUL in it";
static const char LEFTOVER[] = "cache/0123456789abcdef0123456789abcdef.twc.00c0ffee.tmp";

static tw_key key(int number) { return tw_key_of(&number, sizeof number); }

static tw_status store(const char *directory, uint64_t limit, int number, tw_error *error) {
  return tw_cache_store(directory, limit, key(number), PAYLOAD, sizeof PAYLOAD, error);
}

static bool holds(const char *directory, int number) {
  tw_text payload;
  ASSERT_OK(tw_cache_load(directory, key(number), &payload, &failure));
  if (!payload.data) return false;
  assert_int_equal(payload.length, sizeof PAYLOAD);
  assert_memory_equal(payload.data, PAYLOAD, sizeof PAYLOAD);
  free(payload.data);
  return true;
}

static tw_cache_usage usage_of(const char *directory) {
  tw_cache_usage usage;
  ASSERT_OK(tw_cache_info(directory, &usage, &failure));
  return usage;
}

static void a_missing_directory_is_empty_and_is_created_private(void **state) {
  (void)state;
  const char *directory = scratch_path("deep/er/cache");
  assert_false(holds(directory, 1));
  assert_int_equal(usage_of(directory).entries, 0);
  const mode_t mask = umask(0);
  ASSERT_OK(store(directory, ROOMY, 1, &failure));
  umask(mask);
  assert_true(holds(directory, 1));
  assert_false(holds(directory, 2));
  assert_int_equal(usage_of(directory).bytes, HEADER_BYTES + sizeof PAYLOAD);
#ifndef _WIN32
  struct stat status;
  assert_int_equal(stat(directory, &status), 0);
  assert_int_equal(status.st_mode & ACCESSPERMS, 0700);
#endif
}

static void every_cut_and_every_flipped_bit_is_noticed(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  ASSERT_OK(store(directory, ROOMY, 1, &failure));
  const char *path = scratch_only_file(directory);
  tw_text file = scratch_read(path);
  tw_text payload;
  for (size_t length = 0; length <= file.length + 1; length++) {
    if (length == file.length) continue;
    scratch_write(path, file.data, length);
    ASSERT_FAILS(tw_cache_load(directory, key(1), &payload, &failure), TW_IO_FAILED, "damaged");
  }
  for (size_t bit = 0; bit < 8 * file.length; bit++) {
    file.data[bit / 8] ^= 1 << bit % 8;
    scratch_write(path, file.data, file.length);
    file.data[bit / 8] ^= 1 << bit % 8;
    ASSERT_FAILS(tw_cache_load(directory, key(1), &payload, &failure), TW_IO_FAILED, "damaged");
  }
  size_t offset = 0;
  ASSERT_OK(tw_cache_entry_decode(file.data, file.length, key(1), &offset, &failure));
  assert_int_equal(tw_cache_entry_decode(file.data, file.length, key(2), &offset, NULL),
                   TW_IO_FAILED);
  free(file.data);
  ASSERT_OK(store(directory, ROOMY, 1, &failure));
  assert_true(holds(directory, 1));
}

static void the_least_recently_used_entries_go_first(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  const uint64_t limit = 3 * (HEADER_BYTES + sizeof PAYLOAD);
  for (int number = 1; number <= 3; number++) ASSERT_OK(store(directory, limit, number, &failure));
  tw_cache_touch(directory, key(1));
  ASSERT_OK(store(directory, limit, 4, &failure));
  assert_false(holds(directory, 2));
  assert_true(holds(directory, 1) && holds(directory, 3) && holds(directory, 4));
  ASSERT_FAILS(store(directory, sizeof PAYLOAD, 5, &failure), TW_IO_FAILED, "too large");
  assert_int_equal(usage_of(directory).bytes, limit);
}

static void clearing_and_trimming_spare_the_files_of_others(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  ASSERT_OK(store(directory, ROOMY, 1, &failure));
  const char *const others[] = {
      scratch_path("cache/thesis.twc"),
      scratch_path("cache/0123456789abcdef0123456789abcdef"),
      scratch_path("cache/0123456789abcdef0123456789abcdef.twc.bak"),
      scratch_path("cache/notes.tmp"),
  };
  for (size_t nth = 0; nth < 4; nth++) scratch_write(others[nth], "mine", 4);
  ASSERT_OK(store(directory, HEADER_BYTES + sizeof PAYLOAD, 2, &failure));
  scratch_write(scratch_path(LEFTOVER), "half", 4);
  tw_cache_usage removed;
  ASSERT_OK(tw_cache_clear(directory, &removed, &failure));
  assert_int_equal(removed.entries, 1);
  assert_int_equal(removed.bytes, HEADER_BYTES + sizeof PAYLOAD + 4);
  assert_int_equal(usage_of(directory).bytes, 0);
  for (size_t nth = 0; nth < 4; nth++) assert_int_equal(access(others[nth], F_OK), 0);
}

#ifndef _WIN32  // which has no modes, no fork and no limit on a file's size
static void what_other_users_can_write_is_not_used(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  ASSERT_OK(store(directory, ROOMY, 1, &failure));
  tw_text payload;
  const mode_t modes[] = {0770, 0707, 01777};
  for (size_t nth = 0; nth < 3; nth++) {
    assert_int_equal(chmod(directory, modes[nth]), 0);
    ASSERT_FAILS(tw_cache_load(directory, key(1), &payload, &failure), TW_IO_FAILED, "other users");
    ASSERT_FAILS(store(directory, ROOMY, 2, &failure), TW_IO_FAILED, "other users");
  }
  assert_int_equal(chmod(directory, 0755), 0);
  assert_int_equal(chmod(scratch_only_file(directory), 0666), 0);
  ASSERT_FAILS(tw_cache_load(directory, key(1), &payload, &failure), TW_IO_FAILED, "other users");
  ASSERT_OK(store(directory, ROOMY, 1, &failure));
  assert_true(holds(directory, 1));
  // Only root can give a directory away, and only others are held back by its mode.
  if (geteuid() == 0) {
    assert_int_equal(chown(directory, 12345, 12345), 0);
    ASSERT_FAILS(tw_cache_check_private(directory, &failure), TW_IO_FAILED, "another user");
  } else {
    assert_int_equal(chmod(directory, 0500), 0);
    ASSERT_FAILS(store(directory, ROOMY, 2, &failure), TW_IO_FAILED, "cannot write");
    assert_true(holds(directory, 1));
    assert_int_equal(chmod(directory, 0700), 0);
  }
}

static void kill_self(int number) {
  (void)number;
  (void)raise(SIGKILL);
}

// Replaces entry 1 in a process whose writes stop half-way through the file.
static int store_in_cramped_process(const char *directory, void (*when_full)(int)) {
  const pid_t child = fork();
  if (child == 0) {
    (void)signal(SIGXFSZ, when_full);
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){HEADER_BYTES + 4, HEADER_BYTES + 4});
    _exit(store(directory, ROOMY, 1, NULL));
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

static void a_full_disk_leaves_the_old_entry_and_no_litter(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  ASSERT_OK(store(directory, ROOMY, 1, &failure));
  const int status = store_in_cramped_process(directory, SIG_IGN);
  assert_true(WIFEXITED(status) && WEXITSTATUS(status) == TW_IO_FAILED);
  assert_true(holds(directory, 1));
  assert_int_equal(usage_of(directory).bytes, HEADER_BYTES + sizeof PAYLOAD);
}

static void a_killed_writer_leaves_no_entry_and_its_litter_is_swept(void **state) {
  (void)state;
  const char *directory = scratch_path("cache");
  const int status = store_in_cramped_process(directory, kill_self);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  assert_false(holds(directory, 1));
  const char *litter = scratch_only_file(directory);
  ASSERT_OK(store(directory, ROOMY, 2, &failure));
  assert_int_equal(access(litter, F_OK), 0);  // for all that we know, its writer is still at work
  assert_int_equal(utimensat(AT_FDCWD, litter, (struct timespec[2]){{1, 0}, {1, 0}}, 0), 0);
  ASSERT_OK(store(directory, ROOMY, 2, &failure));
  assert_int_equal(usage_of(directory).bytes, HEADER_BYTES + sizeof PAYLOAD);
}
#endif

static void assert_located(const char *given, const char *expected) {
  char directory[TW_PATH_BYTES];
  ASSERT_OK(tw_cache_locate(given, directory, &failure));
  assert_string_equal(directory, expected);
}

static void the_directory_follows_the_environment(void **state) {
  (void)state;
  tw_environment_set("TILEWRIGHT_CACHE_DIR", "/own");
  tw_environment_set("XDG_CACHE_HOME", "/xdg");
  tw_environment_set(HOME, "/home/someone");
  assert_located("/given", "/given");
  assert_located(NULL, "/own");
  tw_environment_set("TILEWRIGHT_CACHE_DIR", "");
  assert_located(NULL, "/xdg/tilewright");
  tw_environment_set("XDG_CACHE_HOME", "relative");
  assert_located(NULL, "/home/someone" BELOW_HOME "/tilewright");
  tw_environment_set(HOME, NULL);
  char directory[TW_PATH_BYTES];
  ASSERT_FAILS(tw_cache_locate(NULL, directory, &failure), TW_IO_FAILED, "$" HOME);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_missing_directory_is_empty_and_is_created_private),
      SCRATCH_TEST(every_cut_and_every_flipped_bit_is_noticed),
      SCRATCH_TEST(the_least_recently_used_entries_go_first),
      SCRATCH_TEST(clearing_and_trimming_spare_the_files_of_others),
#ifndef _WIN32
      SCRATCH_TEST(what_other_users_can_write_is_not_used),
      SCRATCH_TEST(a_full_disk_leaves_the_old_entry_and_no_litter),
      SCRATCH_TEST(a_killed_writer_leaves_no_entry_and_its_litter_is_swept),
#endif
      cmocka_unit_test(the_directory_follows_the_environment),  // last: it spoils the environment
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
