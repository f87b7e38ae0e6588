#include "selftest/report.h"

#include <errno.h>
#include <string.h>

#include "common/fail.h"
#include "common/messages.h"
#include "fit/recorder.h"
#include "fit/timings_file.h"
#include "platform/files.h"

enum { DEFAULT_SECONDS = 60, PROBLEMS = 40 };

static tw_status record(const options *given, FILE *file, tw_error *error) {
  options brief = *given;
  brief.suite = NULL;
  brief.random = PROBLEMS;
  if (!brief.seconds) brief.seconds = DEFAULT_SECONDS;
  tw_timings *none = NULL;
  TRY(tw_timings_create(read_suite_line, &none, error));
  const tw_status status = record_timings(&brief, none, file, error);
  tw_timings_destroy(none);
  return status;
}

tw_status report_open(const options *given, FILE **file, tw_error *error) {
  *file = tw_open_file(given->report, 'w');
  if (!*file)
    return FAIL(error, TW_IO_FAILED, "cannot write %s: %s", given->report, strerror(errno));
  // A device that cannot be timed is one whose checks matter most.
  tw_error cause;
  if (record(given, *file, &cause) != TW_OK) {
    print_note("the report has no timings: %s", cause.message);
    print_comment(*file, "No timings: %s", cause.message);
  }
  putchar('\n');
  return TW_OK;
}

tw_status report_close(const options *given, FILE *file, tw_error *error) {
  const bool is_whole = !ferror(file);
  if (fclose(file) == 0 && is_whole) return TW_OK;
  return FAIL(error, TW_IO_FAILED, "cannot write all of %s", given->report);
}
