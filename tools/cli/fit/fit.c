#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/fail.h"
#include "common/input.h"
#include "common/messages.h"
#include "common/output.h"
#include "fit/recorder.h"
#include "fit/timings_file.h"
#include "fit/verdict.h"
#include "options/choices.h"
#include "platform/files.h"
#include "platform/outputs.h"

static bool asks_for_recording(const options *given) {
  return given->record || given->suite || given->spec.m || given->random || given->seed.is_given ||
         given->device || given->portable || given->seconds || given->within || given->candidates ||
         given->kernels;
}

tw_status fit_check(const options *given, tw_error *error) {
  if (given->timings.count && asks_for_recording(given))
    return REFUSE("--from fits what was recorded before, and takes no device and no problems");
  if (given->json && !given->timings.count) return REFUSE("--json goes with --from FILE");
  if (output_is_stdout(given->save) && (given->json || !given->timings.count))
    return REFUSE("the profile cannot share the standard output; give --save a file");
  if (output_is_stdout(given->record)) return REFUSE("give --record a file");
  if (given->within && given->within < 1) return REFUSE("--within is a ratio of 1 or more");
  return given->suite || given->spec.m ? check_shape_suite_or_random(given, error) : TW_OK;
}

static tw_status record_to_file(const options *given, const char *path, tw_error *error) {
  tw_timings *earlier = NULL;
  TRY(tw_timings_create(read_suite_line, &earlier, error));
  tw_file_facts found;
  const bool is_file = tw_look_at_file(path, &found) == 0 && found.kind == TW_REGULAR_FILE;
  tw_status status = is_file ? add_timings_file(earlier, path, error) : TW_OK;
  FILE *file = status == TW_OK ? tw_open_file(path, 'a') : NULL;
  if (file) {
    status = record_timings(given, earlier, file, error);
    fclose(file);
  } else if (status == TW_OK) {
    status = FAIL(error, TW_IO_FAILED, "cannot write %s: %s", path, strerror(errno));
  }
  tw_timings_destroy(earlier);
  return status;
}

static tw_status report(const options *given, const tw_fit *fit, tw_error *error) {
  if (given->json) return print_fit_rows(fit, error);
  return output_is_stdout(given->save) ? TW_OK : print_verdict(fit, given->verbose, error);
}

// It saves first, since a reader of the report may stop early.
static tw_status save_and_report(const options *given, const tw_fit *fit, tw_error *error) {
  char own[TW_PATH_BYTES] = "";
  if (given->save) {
    TRY(output_profile(given->save, tw_fit_profile(fit), error));
  } else if (!given->timings.count) {
    TRY(tw_fit_own_path(fit, own, error));
    TRY(tw_fit_save_as_own(fit, own, error));
  }
  TRY(report(given, fit, error));
  if (*own) {
    putchar('\n');
    PRINT_LINE("Saved as the user's own profile, %s", own);
  } else if (!given->save && !given->json && tw_fit_own_path(fit, own, NULL) == TW_OK) {
    putchar('\n');
    PRINT_LINE("Nothing is saved. For the library to use this fit, add --save %s", own);
  }
  return TW_OK;
}

static tw_status fit_and_save(const options *given, tw_fit *fit, tw_error *error) {
  const tw_fit_counts counts = tw_fit_count(fit);
  if (counts.skipped) {
    print_note("skipping %zu of %zu timings, whose family is gone or whose config is refused",
               counts.skipped, counts.skipped + counts.rows);
  }
  TRY(tw_fit_run(fit, error));
  return save_and_report(given, fit, error);
}

static tw_status add_files(const char *const *paths, size_t count, tw_timings *timings,
                           tw_error *error) {
  for (size_t nth = 0; nth < count; nth++) TRY(add_timings_file(timings, paths[nth], error));
  return TW_OK;
}

// Workers can share no memory that grows, so their timings pass through a file.
static tw_status record_and_add(const options *given, tw_timings *timings, tw_error *error) {
  FILE *nameless = tw_open_nameless_file();
  if (!nameless) return FAIL(error, TW_IO_FAILED, "no temporary file: %s", strerror(errno));
  char *text = NULL;
  tw_status status = record_timings(given, timings, nameless, error);
  rewind(nameless);
  if (status == TW_OK) status = read_stream(nameless, TW_MAX_TIMINGS_BYTES, &text, error);
  fclose(nameless);
  TRY(status);
  status = tw_timings_add(timings, text, strlen(text), error);
  free(text);
  return status;
}

static tw_status gather(const options *given, tw_timings *timings, tw_error *error) {
  if (given->timings.count)
    return add_files(given->timings.paths, given->timings.count, timings, error);
  return given->record ? add_timings_file(timings, given->record, error)
                       : record_and_add(given, timings, error);
}

tw_status fit_main(const options *given, tw_error *error) {
  if (given->record) TRY(record_to_file(given, given->record, error));
  if (given->record && !given->save) return TW_OK;
  tw_timings *timings = NULL;
  tw_fit *fit = NULL;
  tw_status status = tw_timings_create(read_suite_line, &timings, error);
  if (status == TW_OK) status = gather(given, timings, error);
  if (status == TW_OK) status = tw_fit_create(timings, &fit, error);
  if (status == TW_OK) status = fit_and_save(given, fit, error);
  tw_fit_destroy(fit);
  tw_timings_destroy(timings);
  return status;
}
