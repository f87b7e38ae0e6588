#include "fit/timings_file.h"

#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/input.h"
#include "options/suite.h"

tw_status check_can_be_fitted(const problem_spec *row, tw_error *error) {
  if (row->is_gated) return REFUSE("a fit takes no gate, which costs what an activation does");
  if (!row->groups && !row->experts.b.count) return TW_OK;
  return REFUSE("a fit takes no groups or experts, whose costs follow from those of batches");
}

tw_status read_suite_line(const char *line, tw_problem *problem, tw_error *error) {
  static const problem_spec DEFAULTS;
  suite parsed;
  tw_error cause;
  if (suite_parse(line, &DEFAULTS, &parsed, &cause) != TW_OK) {
    // The line's number in a suite of one would mislead.
    const char *colon = strchr(cause.message, ':');
    return FAIL(error, cause.status, "%s", colon ? colon + 2 : "a problem needs a shape");
  }
  const tw_status status = check_can_be_fitted(&parsed.rows[0], error);
  *problem = spec_problem(&parsed.rows[0], 0);
  problem->config = NULL;
  suite_release(&parsed);
  return status;
}

tw_status add_timings_file(tw_timings *timings, const char *path, tw_error *error) {
  char *text = NULL;
  TRY(read_text(path, TW_MAX_TIMINGS_BYTES, &text, error));
  const tw_status status = tw_timings_add(timings, text, strlen(text), error);
  free(text);
  if (status != TW_OK) prefix_error(error, "%s", path);
  return status;
}
