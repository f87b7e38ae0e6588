#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "commands.h"
#include "common/fail.h"
#include "fit/recorder.h"
#include "fit/timings_file.h"
#include "options/choices.h"

tw_status fit_check(const options *given, tw_error *error) {
  if (!given->record) return REFUSE("give --record FILE");
  if (given->within && given->within < 1) return REFUSE("--within is a ratio of 1 or more");
  return given->suite || given->spec.m ? check_shape_suite_or_random(given, error) : TW_OK;
}

static tw_status record_to_file(const options *given, tw_timings *earlier, tw_error *error) {
  struct stat found;
  if (stat(given->record, &found) == 0 && S_ISREG(found.st_mode))
    TRY(add_timings_file(earlier, given->record, error));
  FILE *file = fopen(given->record, "a");
  if (!file) return FAIL(error, TW_IO_FAILED, "cannot write %s: %s", given->record, strerror(errno));
  const tw_status status = record_timings(given, earlier, file, error);
  fclose(file);
  return status;
}

tw_status fit_main(const options *given, tw_error *error) {
  tw_timings *earlier = NULL;
  TRY(tw_timings_create(read_suite_line, &earlier, error));
  const tw_status status = record_to_file(given, earlier, error);
  tw_timings_destroy(earlier);
  return status;
}
