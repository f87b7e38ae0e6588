// A directory for one test's files. Each function aborts if the system refuses it.
#ifndef TW_TESTS_SCRATCH_H
#define TW_TESTS_SCRATCH_H

#include <stddef.h>

#include "base/text.h"

// For cmocka_unit_test_setup_teardown: a new, empty directory, and its removal.
int scratch_setup(void **state);
int scratch_teardown(void **state);

// The path of `name` in that directory. It lasts until the teardown.
const char *scratch_path(const char *name);

void scratch_write(const char *path, const void *bytes, size_t length);
tw_text scratch_read(const char *path);  // the caller frees its data

// The path of the one file in a directory.
const char *scratch_only_file(const char *directory);

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

#endif
