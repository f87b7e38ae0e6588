// What Windows has of its own in paths, files and the environment.
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/paths.h"
#include "platform/windows/api.h"
#include "scratch.h"
#include "unit.h"

#define FOREIGN "\xD0\x96\xE8\xA1\x8C"  // no code page has both

static void assert_holds(const char *path, const char *text) {
  const tw_text contents = scratch_read(path);
  assert_int_equal(contents.length, strlen(text));
  assert_string_equal(contents.data, text);
  free(contents.data);
}

static tw_status write_text(const char *path, const char *text, tw_error *error) {
  return tw_file_write(path, text, strlen(text), 0644, error);
}

static void no_byte_is_translated_and_a_shorter_text_leaves_no_tail(void **state) {
  (void)state;
  const char *path = scratch_path("file");
  ASSERT_OK(write_text(path, "a\nb\r\n\032c", &failure));
  assert_holds(path, "a\nb\r\n\032c");
  ASSERT_OK(write_text(path, "d", &failure));
  FILE *file = tw_open_file(path, 'a');
  assert_true(file && fputs("\n", file) >= 0 && fclose(file) == 0);
  assert_holds(path, "d\n");
  tw_text contents;
  ASSERT_FAILS(tw_file_read(path, 1, &contents, &failure), TW_IO_FAILED, "limit of 1 bytes");
  ASSERT_FAILS(tw_file_read(scratch_path("absent"), 1, &contents, &failure), TW_IO_FAILED,
               "absent");
  assert_int_equal(errno, ENOENT);
}

static void names_and_variables_are_utf8(void **state) {
  (void)state;
  const char *path = scratch_path(FOREIGN);
  ASSERT_OK(write_text(path, "text", &failure));
  tw_wide_text wide;
  assert_int_equal(tw_widen(scratch_path(""), wide), 0);
  assert_int_equal(wcscat_s(wide, TW_PATH_BYTES, L"\x416\x884C"), 0);
  assert_int_not_equal(GetFileAttributesW(wide), INVALID_FILE_ATTRIBUTES);
  assert_string_equal(strrchr(scratch_only_file(scratch_path(".")), '/') + 1, FOREIGN);
  assert_int_equal(tw_remove_file(path), 0);
  assert_true(SetEnvironmentVariableW(L"TILEWRIGHT_TEST_NAME", L"\x416\x884C"));
  assert_string_equal(tw_environment("TILEWRIGHT_TEST_NAME"), FOREIGN);
}

static void a_path_may_be_longer_than_max_path(void **state) {
  (void)state;
  char names[MAX_PATH + 1] = "";
  memset(names, 'n', MAX_PATH);
  names[MAX_PATH / 2] = '\\';
  const char *path = scratch_path(names);
  tw_wide_text wide;
  assert_int_equal(tw_widen_path(path, wide), 0);
  assert_memory_equal(wide, L"\\\\?\\", 4 * sizeof *wide);
  ASSERT_OK(tw_path_make_parents(path, &failure));
  assert_int_equal(tw_replace_file(path, "old", 3, 0), 0);
  assert_int_equal(tw_replace_file(path, "new", 3, 0), 0);
  assert_holds(path, "new");
  assert_int_equal(tw_remove_file(path), 0);
}

static void drives_and_shares_are_roots(void **state) {
  (void)state;
  const char *const roots[] = {
      "", "C:\\", "c:/", "\\", "\\\\server\\share\\", "\\\\?\\C:\\", "\\\\?\\UNC\\server\\share\\"};
  for (size_t nth = 0; nth < sizeof roots / sizeof *roots; nth++) {
    char path[64];
    (void)snprintf(path, sizeof path, "%sa\\b", roots[nth]);
    assert_int_equal(tw_path_root_length(path), strlen(roots[nth]));
    assert_int_equal(tw_path_is_absolute(path), nth > 0);
  }
}

static void a_file_that_another_program_keeps_to_itself_stays_whole(void **state) {
  (void)state;
  const char *path = scratch_path("file");
  ASSERT_OK(write_text(path, "old", &failure));
  HANDLE held = CreateFileA(path, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
  const int causes[] = {tw_write_file(path, "new", 3, 0), tw_replace_file(path, "new", 3, 0)};
  assert_true(CloseHandle(held));
  assert_true(causes[0] == EACCES && causes[1] == EACCES);
  assert_holds(scratch_only_file(scratch_path(".")), "old");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(no_byte_is_translated_and_a_shorter_text_leaves_no_tail),
      SCRATCH_TEST(names_and_variables_are_utf8),
      SCRATCH_TEST(a_path_may_be_longer_than_max_path),
      cmocka_unit_test(drives_and_shares_are_roots),
      SCRATCH_TEST(a_file_that_another_program_keeps_to_itself_stays_whole),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
