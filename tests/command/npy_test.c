// Files that NumPy itself writes are in run_test.py; these are the others.
#include "run/npy.h"

#include <stdlib.h>

#include "common/numbers.h"
#include "unit.h"

static unsigned char file[512];

static size_t make_file(const char *header, const char *data, size_t data_bytes) {
  const size_t header_bytes = strlen(header);
  const unsigned char preamble[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, header_bytes, 0};
  unsigned char *end = mempcpy(file, preamble, sizeof preamble);
  end = mempcpy(mempcpy(end, header, header_bytes), data, data_bytes);
  return (size_t)(end - file);
}

static void other_writers_headers_read_alike(void **state) {
  (void)state;
  static const char *const HEADERS[] = {
      "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }  \n",
      "{\"shape\":(2,2,),\"fortran_order\":True,\"descr\":\">i2\"}",
      " { 'descr' : '>i2' , 'fortran_order' : True , 'shape' : ( 2L , 2L ) }\n",
  };
  for (size_t nth = 0; nth < COUNT(HEADERS); nth++) {
    npy_array array;
    const size_t length = make_file(HEADERS[nth], "\0\1\1\0\xFF\xFE\0\4", 8);
    ASSERT_OK(npy_parse(file, length, &array, &failure));
    void *elements = NULL;
    ASSERT_OK(npy_convert(&array, TW_F32, &elements, &failure));
    const float expected[] = {1, -2, 256, 4};
    assert_memory_equal(elements, expected, sizeof expected);
    free(elements);
    ASSERT_FAILS(npy_convert(&array, TW_I8, &elements, &failure), TW_INVALID_ARGUMENT,
                 "element 2 is 256");
  }
}

static void a_file_cut_anywhere_is_refused(void **state) {
  (void)state;
  const size_t length =
      make_file("{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }\n", "12345678", 8);
  npy_array array;
  for (size_t kept = 1; kept < length; kept++) {
    ASSERT_FAILS(npy_parse(file, kept, &array, &failure), TW_INVALID_ARGUMENT, "cut off");
  }
  ASSERT_FAILS(npy_parse(file, length + 1, &array, &failure), TW_INVALID_ARGUMENT, "goes on past");
}

static void a_bad_header_is_refused_with_its_cause(void **state) {
  (void)state;
  static const char *const CASES[][2] = {
      {"{'descr': '<c32', 'fortran_order': False, 'shape': ()}", "'<c32'"},
      {"{'descr': '|O', 'fortran_order': False, 'shape': ()}", "'|O'"},
      {"{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': ()}", "records"},
      {"{'descr': '<f4', 'fortran_order': False}", "dictionary"},
      {"{'descr': '<f4', 'fortran_order': 1, 'shape': ()}", "dictionary"},
      {"{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", "dictionary"},
      {"{'descr': '<f4', 'fortran_order': False, 'shape': (), 'x': 1}", "dictionary"},
      {"{'descr': '<f4', 'fortran_order': False, 'shape': (268435456, 268435456, 256)}",
       "more elements"},
  };
  npy_array array;
  for (size_t nth = 0; nth < COUNT(CASES); nth++) {
    const size_t length = make_file(CASES[nth][0], "1234", 4);
    ASSERT_FAILS(npy_parse(file, length, &array, &failure), TW_INVALID_ARGUMENT, CASES[nth][1]);
  }
  file[6] = 4;
  ASSERT_FAILS(npy_parse(file, sizeof file, &array, &failure), TW_INVALID_ARGUMENT, "is 4.0");
  file[6] = 2;
  ASSERT_FAILS(npy_parse(file, sizeof file, &array, &failure), TW_INVALID_ARGUMENT, "limit");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(other_writers_headers_read_alike),
      cmocka_unit_test(a_file_cut_anywhere_is_refused),
      cmocka_unit_test(a_bad_header_is_refused_with_its_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
