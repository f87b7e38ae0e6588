#include "base/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static void text_keeps_every_piece_as_it_grows(void **state) {
  (void)state;
  tw_text text = {0};
  for (int nth = 0; nth < 1000; nth++) {
    tw_text_printf(&text, "%03d", nth);
    tw_text_append(&text, ",ignored", 1);
  }
  assert_false(text.failed);
  assert_int_equal(text.length, 4000);
  assert_memory_equal(text.data, "000,001,", 8);
  assert_string_equal(text.data + 3992, "998,999,");
  free(text.data);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(text_keeps_every_piece_as_it_grows)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
