// A list of problems, one to a line. docs/command.md gives the format.
#ifndef TW_CLI_SUITE_H
#define TW_CLI_SUITE_H

#include "options/spec.h"

enum { MAX_SUITE_ROWS = 10000, MAX_SUITE_BYTES = 16 << 20 };

typedef struct suite {
  problem_spec *rows;
  size_t count;
  char *words;  // what the rows' configs point into
} suite;

// A row takes from `defaults` whatever its line does not say. A failure leaves nothing to release.
tw_status suite_parse(const char *text, const problem_spec *defaults, suite *parsed,
                      tw_error *error);

// The suite in a file; or with no path, `defaults` as the only row.
tw_status suite_load(const char *path, const problem_spec *defaults, suite *loaded,
                     tw_error *error);

void suite_release(suite *rows);

#endif
