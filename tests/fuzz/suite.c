// Every row of a suite survives printing, and gives a problem that the library takes or refuses.
#include "options/suite.h"

#include "fuzz.h"
#include "options/wording.h"

static void check_row(const problem_spec *row, const problem_spec *defaults) {
  char line[SPEC_TEXT_CAPACITY];
  char line_again[SPEC_TEXT_CAPACITY];
  spec_format(row, line);
  suite again;
  const tw_status status = suite_parse(line, defaults, &again, NULL);
  assert(status == TW_OK && again.count == 1);
  spec_format(&again.rows[0], line_again);
  assert(strcmp(line, line_again) == 0);
  suite_release(&again);

  tw_error error = {0};
  const tw_problem problem = spec_problem(row, spec_variant_count(row) - 1);
  size_t size = 0;
  accepted(in_option_words(tw_problem_buffer_size(&problem, TW_ROLE_A, &size, &error), row, &error),
           &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const problem_spec defaults;
  tw_error error = {0};
  suite parsed;
  char *text = strndup((const char *)data, size);
  assert(text);
  const tw_status status = suite_parse(text, &defaults, &parsed, &error);
  free(text);
  if (!accepted(status, &error)) return 0;
  for (size_t nth = 0; nth < parsed.count; nth++) check_row(&parsed.rows[nth], &defaults);
  suite_release(&parsed);
  return 0;
}
