#include "fit/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/record.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "common/summary.h"
#include "fit/score.h"

enum { WORST_CHOICES = 5, MANY_WORST = 20 };

typedef struct offender {
  double size;
  size_t problem, row;
} offender;

static void print_figure(const char *format, int width, double value) {
  char text[32] = "-";
  if (!isnan(value)) snprintf(text, sizeof text, format, value);
  printf("%*s", width, text);
}

static void print_errors(const char *name, const score *scored) {
  printf("%-28s%8zu", name, scored->rows);
  print_figure("%.1f%%", 9, 100 * scored->error.median);
  print_figure("%.1f%%", 8, 100 * scored->error.tenth);
  print_figure("%.1f%%", 9, 100 * scored->ranking_error.median);
  print_figure("%.1f%%", 8, 100 * scored->ranking_error.tenth);
}

static tw_status print_scores(const tw_fit *fit, tw_error *error) {
  static const struct {
    const char *name;
    selection which;
  } LINES[] = {
      {"all, before", {TW_FIT_BEFORE}},
      {"all, after", {TW_FIT_AFTER}},
      {"held out, before", {TW_FIT_BEFORE, true}},
      {"held out, after", {TW_FIT_HOLDING_OUT, true}},
  };
  printf("\n%36s%17s%17s%17s\n", "", "error", "ranking error", "regret");
  printf("%-28s%8s%17s%17s%17s\n", "problems", "timings", "median     90%", "median     90%",
         "mean     90%");
  score scores[COUNT(LINES)];
  for (size_t nth = 0; nth < COUNT(LINES); nth++) {
    TRY(score_fit(fit, LINES[nth].which, &scores[nth], error));
    print_errors(LINES[nth].name, &scores[nth]);
    print_figure("%.3f", 9, scores[nth].mean_regret);
    print_figure("%.3f", 8, scores[nth].tenth_regret);
    putchar('\n');
  }
  if (scores[3].mean_regret > scores[2].mean_regret)
    print_note("warning: on the problems held out, the built-in costs chose better");
  return TW_OK;
}

// The first in the alphabet after `last`, or NULL.
static const char *next_family(const tw_fit *fit, const char *last) {
  const char *next = NULL;
  for (size_t row = 0; row < tw_fit_count(fit).rows; row++) {
    const char *family = tw_fit_row_at(fit, row).family;
    if (strcmp(family, last) > 0 && (!next || strcmp(family, next) < 0)) next = family;
  }
  return next;
}

static tw_status print_families(const tw_fit *fit, tw_error *error) {
  printf("\n%-28s%8s%17s%17s%9s\n", "family, after", "timings", "error", "ranking error", "bias");
  for (const char *family = ""; (family = next_family(fit, family));) {
    score scored;
    TRY(score_fit(fit, (selection){TW_FIT_AFTER, .family = family}, &scored, error));
    print_errors(family, &scored);
    print_figure("%.3f", 9, scored.bias);
    putchar('\n');
  }
  return TW_OK;
}

static int worst_first(const void *left, const void *right) {
  const double difference = ((const offender *)right)->size - ((const offender *)left)->size;
  return (difference > 0) - (difference < 0);
}

static void print_row(const tw_fit *fit, const char *role, size_t row) {
  const tw_fit_row told = tw_fit_row_at(fit, row);
  char *config = tw_fit_config_at(fit, row);
  PRINT_LINE("    %-7s%9.1f us, model %9.1f  %s: %s", role, 1e6 * told.seconds,
             1e6 * told.estimates[TW_FIT_AFTER], told.family,
             summarise_config(config ? config : "").text);
  free(config);
}

static void print_offender(const tw_fit_problem *problem, double figure) {
  PRINT_LINE("  %.2f  %s%s", figure, problem->label, problem->is_portable ? " (portable)" : "");
}

static void print_worst_choices(const tw_fit *fit, size_t most, offender *list) {
  const size_t count = tw_fit_count(fit).problems;
  for (size_t nth = 0; nth < count; nth++) {
    const tw_fit_problem problem = tw_fit_problem_at(fit, nth);
    list[nth] = (offender){regret_of(fit, &problem, TW_FIT_AFTER), nth,
                           chosen_row(fit, &problem, TW_FIT_AFTER)};
  }
  qsort(list, count, sizeof *list, worst_first);
  for (size_t nth = 0; nth < MIN(count, most) && list[nth].size > 1; nth++) {
    if (nth == 0) puts("\nThe highest regrets, after:");
    const tw_fit_problem problem = tw_fit_problem_at(fit, list[nth].problem);
    print_offender(&problem, list[nth].size);
    print_row(fit, "chosen", list[nth].row);
    print_row(fit, "best", problem.fastest_row);
  }
}

// One for each problem, or a single bad problem would fill the list.
static void print_worst_estimates(const tw_fit *fit, offender *list) {
  const size_t count = tw_fit_count(fit).problems;
  for (size_t nth = 0; nth < count; nth++) {
    const tw_fit_problem problem = tw_fit_problem_at(fit, nth);
    list[nth] = (offender){-1};
    for (size_t row = problem.first_row; row < problem.first_row + problem.row_count; row++) {
      const double size = fabs(residual_of(fit, row, TW_FIT_AFTER));
      if (size > list[nth].size) list[nth] = (offender){size, nth, row};
    }
  }
  qsort(list, count, sizeof *list, worst_first);
  puts("\nThe worst estimates over their times, after:");
  for (size_t nth = 0; nth < MIN(count, MANY_WORST); nth++) {
    const tw_fit_problem problem = tw_fit_problem_at(fit, list[nth].problem);
    print_offender(&problem, exp(residual_of(fit, list[nth].row, TW_FIT_AFTER)));
    print_row(fit, "", list[nth].row);
  }
}

tw_status print_verdict(const tw_fit *fit, bool verbose, tw_error *error) {
  const tw_fit_counts counts = tw_fit_count(fit);
  PRINT_LINE("%s: fitted %zu constants to %zu timings of %zu problems.",
             tw_profile_name(tw_fit_profile(fit)), counts.constants, counts.rows, counts.problems);
  TRY(print_scores(fit, error));
  if (verbose) TRY(print_families(fit, error));
  offender *list = calloc(counts.problems, sizeof *list);
  if (!list) return NO_MEMORY(error);
  print_worst_choices(fit, verbose ? MANY_WORST : WORST_CHOICES, list);
  if (verbose) print_worst_estimates(fit, list);
  free(list);
  return TW_OK;
}

static json_t *record_of(const tw_fit *fit, const tw_fit_problem *problem, size_t row) {
  const tw_fit_row told = tw_fit_row_at(fit, row);
  char *config = tw_fit_config_at(fit, row);
  json_t *record = json_pack(
      "{so ss sb sb ss ss so so so so}", "problem", json_text(problem->label), "device",
      problem->device, "portable", problem->is_portable, "held_out", problem->is_held_out, "family",
      told.family, "config", config, "microseconds", json_figure(1e6 * told.seconds), "before",
      json_figure(1e6 * told.estimates[TW_FIT_BEFORE]), "holding_out",
      json_figure(1e6 * told.estimates[TW_FIT_HOLDING_OUT]), "after",
      json_figure(1e6 * told.estimates[TW_FIT_AFTER]));
  free(config);
  return record;
}

tw_status print_fit_rows(const tw_fit *fit, tw_error *error) {
  for (size_t nth = 0; nth < tw_fit_count(fit).problems; nth++) {
    const tw_fit_problem problem = tw_fit_problem_at(fit, nth);
    for (size_t row = problem.first_row; row < problem.first_row + problem.row_count; row++) {
      json_t *record = record_of(fit, &problem, row);
      if (!record) return NO_MEMORY(error);
      json_dumpf(record, stdout, JSON_REAL_PRECISION(6));
      putchar('\n');
      json_decref(record);
    }
  }
  return TW_OK;
}
