#include <math.h>
#include <signal.h>
#include <stdio.h>

#include <tilewright/tune.h>

#include "base/error.h"
#include "commands.h"
#include "device.h"
#include "messages.h"

// Ctrl-C is blocked and polled, not handled: a driver's compiler installs handlers of its own, and
// starts a linker that must not die halfway. Threads and children inherit the block.
static void defer_interrupts(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigprocmask(SIG_BLOCK, &signals, NULL);
}

static bool is_interrupted(void) {
  sigset_t signals;
  return sigpending(&signals) == 0 && sigismember(&signals, SIGINT) == 1;
}

static bool show_progress(void *label, const tw_tune_report *so_far) {
  char text[2 * SPEC_TEXT_CAPACITY];
  snprintf(text, sizeof text, "%.2fx after %u configs: %s",
           so_far->timed ? so_far->default_seconds / so_far->best_seconds : 1, so_far->timed,
           (const char *)label);
  progress_show(fmin(so_far->elapsed_seconds / so_far->budget_seconds, 1), text);
  return !is_interrupted();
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
    const double gflop = spec_gflop(row);
    printf("%s: %.1f GFLOP/s, %.2fx the untuned %.1f; %u timed, %u rejected; %s\n", label,
           gflop / found.best_seconds, found.default_seconds / found.best_seconds,
           gflop / found.default_seconds, found.timed, found.rejected,
           found.saved ? "saved" : "nothing saved");
    if (on->verbose || status != TW_OK) printf("  %s\n", found.best_config);
  }
  return status == TW_OK ? TW_OK : prefix_error(error, "%s", label);
}

static tw_status tune_rows(const options *given, const suite *problems, tw_error *error) {
  session on;
  TW_TRY(session_open(given, &on, error));
  size_t failures = 0, tried = 0;
  for (const problem_spec *row = problems->rows; row < problems->rows + problems->count; row++) {
    for (size_t variant = 0; variant < spec_variant_count(row) && !is_interrupted(); variant++) {
      tried++;
      if (tune_one(&on, row, variant, given->seconds, error) == TW_OK) continue;
      print_note("%s", error->message);
      failures++;
    }
  }
  session_close(&on);
  if (is_interrupted()) print_note("interrupted; the best so far stands");
  if (!failures) return TW_OK;
  return TW_FAIL(error, error->status, "%zu of %zu problems failed", failures, tried);
}

tw_status tune_main(const options *given, tw_error *error) {
  suite problems;
  TW_TRY(load_problems(given, &problems, error));
  defer_interrupts();
  const tw_status status = tune_rows(given, &problems, error);
  suite_release(&problems);
  return status;
}
