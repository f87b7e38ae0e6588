#include <math.h>
#include <stdio.h>

#include <tilewright/tune.h>

#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/summary.h"
#include "opencl/session.h"
#include "options/choices.h"
#include "options/wording.h"
#include "platform/console.h"

static bool show_progress(void *label, const tw_tune_report *so_far) {
  char text[2 * SPEC_TEXT_CAPACITY];
  snprintf(text, sizeof text, "%.2fx after %u configs: %s",
           so_far->timed ? so_far->default_seconds / so_far->best_seconds : 1, so_far->timed,
           (const char *)label);
  progress_show(fmin(so_far->elapsed_seconds / so_far->budget_seconds, 1), text);
  return !tw_is_interrupted();
}

static tw_status tune_one(const session *on, const problem_spec *row, size_t variant,
                          double seconds, tw_error *error) {
  char label[SPEC_TEXT_CAPACITY];
  spec_format(row, label);
  progress_show(0, label);
  const tw_problem problem = spec_problem(row, variant);
  const tw_tune_options settings = {.struct_size = sizeof settings,
                                    .budget_seconds = seconds,
                                    .progress = show_progress,
                                    .progress_user = label};
  tw_tune_report found = {.struct_size = sizeof found};
  tw_status status = check_fits(on, &problem, error);
  if (status == TW_OK) status = tw_tune(on->context, &problem, &settings, &found, error);
  progress_clear();
  if (status == TW_OK || (status == TW_IO_FAILED && found.timed)) {
    printf("%s: %.2fx the untuned speed, %.1f GFLOP/s, with %s; %u timed, %u rejected; %s\n", label,
           found.default_seconds / found.best_seconds, spec_gflop(row) / found.best_seconds,
           summarise_config(found.best_config).text, found.timed, found.rejected,
           found.saved ? "saved" : "nothing saved");
    if (on->verbose || status != TW_OK) printf("  %s\n", found.best_config);
  }
  return in_option_words(status, row, error) == TW_OK ? TW_OK : prefix_error(error, "%s", label);
}

static tw_status tune_rows(const session *on, const suite *problems, double seconds,
                           tw_error *error) {
  if (!tw_context_tuning_file(on->context)) {
    return FAIL(error, TW_IO_FAILED,
                "there is nowhere to keep the result; give --tuning-file FILE");
  }
  size_t failures = 0, tried = 0;
  for (const problem_spec *row = problems->rows; row < problems->rows + problems->count; row++) {
    for (size_t variant = 0; variant < spec_variant_count(row) && !tw_is_interrupted(); variant++) {
      tried++;
      if (tune_one(on, row, variant, seconds, error) == TW_OK) continue;
      if (error->status == TW_IO_FAILED) return TW_IO_FAILED;  // no later result could be saved
      print_note("%s", error->message);
      failures++;
    }
  }
  if (tw_is_interrupted()) print_note("interrupted; the best so far stands");
  if (!failures) return TW_OK;
  return FAIL(error, error->status, "%zu of %zu problems failed", failures, tried);
}

tw_status tune_main(const options *given, tw_error *error) {
  suite problems;
  TRY(load_problems(given, &problems, error));
  tw_defer_interrupts();
  session on;
  options creating = *given;
  creating.creates_tuning_file = true;
  tw_status status = session_open(&creating, &on, error);
  if (status == TW_OK) status = tune_rows(&on, &problems, given->seconds, error);
  session_close(&on);
  suite_release(&problems);
  return status;
}
