#include "base/lines.h"

#include "base/numbers.h"
#include "unit.h"

static void assert_next(tw_lines *lines, size_t number, const char *text) {
  tw_slice line;
  assert_true(tw_lines_next(lines, &line));
  assert_int_equal(lines->number, number);
  assert_int_equal(line.length, strlen(text));
  assert_memory_equal(line.data, text, line.length);
}

static void an_editor_changes_neither_lines_nor_their_numbers(void **state) {
  (void)state;
  const char *const texts[] = {
      "one\n\n\ntwo = 2\n",
      "\xEF\xBB\xBFone\r\n\r\n# note\r\ntwo = 2",
      "one # note\r\r \t\rtwo = 2\r\r",
      "\xC2\xA0 one\t\n\n\n  two = 2 \xC2\xA0\n# end",
  };
  for (size_t nth = 0; nth < TW_COUNT(texts); nth++) {
    tw_lines lines;
    ASSERT_OK(tw_lines_open(texts[nth], strlen(texts[nth]), &lines, &failure));
    assert_next(&lines, 1, "one");
    assert_next(&lines, 4, "two = 2");
    assert_false(tw_lines_next(&lines, &(tw_slice){0}));
  }
}

static void utf16_is_named(void **state) {
  (void)state;
  tw_lines lines;
  ASSERT_FAILS(tw_lines_open("\xFF\xFEx\0", 4, &lines, &failure), TW_INVALID_ARGUMENT, "UTF-16");
  ASSERT_FAILS(tw_lines_open("x\0y\0", 4, &lines, &failure), TW_INVALID_ARGUMENT, "UTF-16");
}

static void a_number_is_digits_that_fit(void **state) {
  (void)state;
  uint64_t number = 0;
  assert_true(tw_slice_to_number(tw_slice_of("18446744073709551615"), &number));
  assert_true(number == UINT64_MAX);
  const char *const bad[] = {"", "-1", "1.5", "1 2", "0x10", "18446744073709551616"};
  for (size_t nth = 0; nth < TW_COUNT(bad); nth++) {
    assert_false(tw_slice_to_number(tw_slice_of(bad[nth]), &number));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_editor_changes_neither_lines_nor_their_numbers),
      cmocka_unit_test(utf16_is_named),
      cmocka_unit_test(a_number_is_digits_that_fit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
