#include "fit/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/contest.h"
#include "common/fail.h"

size_t chosen_row(const tw_fit *fit, const tw_fit_problem *problem, tw_fit_stage stage) {
  size_t chosen = problem->first_row;
  for (size_t row = chosen + 1; row < problem->first_row + problem->row_count; row++) {
    if (tw_fit_row_at(fit, row).estimates[stage] < tw_fit_row_at(fit, chosen).estimates[stage])
      chosen = row;
  }
  return chosen;
}

double regret_of(const tw_fit *fit, const tw_fit_problem *problem, tw_fit_stage stage) {
  return tw_fit_row_at(fit, chosen_row(fit, problem, stage)).seconds /
         tw_fit_row_at(fit, problem->fastest_row).seconds;
}

double residual_of(const tw_fit *fit, size_t row, tw_fit_stage stage) {
  const tw_fit_row told = tw_fit_row_at(fit, row);
  return log(told.estimates[stage] / told.seconds);
}

static double quantile_or_nan(double *values, size_t count, double fraction) {
  return count ? quantile(values, count, fraction) : NAN;
}

static spread spread_of(double *residuals, size_t count) {
  for (size_t nth = 0; nth < count; nth++) residuals[nth] = expm1(fabs(residuals[nth]));
  return (spread){quantile_or_nan(residuals, count, 0.5), quantile_or_nan(residuals, count, 0.9)};
}

tw_status score_fit(const tw_fit *fit, selection which, score *scored, tw_error *error) {
  const tw_fit_counts counts = tw_fit_count(fit);
  double *residuals = calloc(2 * counts.rows + counts.problems, sizeof *residuals);
  if (!residuals) return NO_MEMORY(error);
  double *centred = residuals + counts.rows;
  double *regrets = centred + counts.rows;
  size_t rows = 0, ranked = 0, choices = 0;
  double regret_logs = 0;
  for (size_t nth = 0; nth < counts.problems; nth++) {
    const tw_fit_problem problem = tw_fit_problem_at(fit, nth);
    if (which.only_held_out && !problem.is_held_out) continue;
    const size_t end = problem.first_row + problem.row_count;
    double mean = 0;
    for (size_t row = problem.first_row; row < end; row++)
      mean += residual_of(fit, row, which.stage) / (double)problem.row_count;
    for (size_t row = problem.first_row; row < end; row++) {
      if (which.family && strcmp(which.family, tw_fit_row_at(fit, row).family) != 0) continue;
      const double residual = residuals[rows++] = residual_of(fit, row, which.stage);
      if (problem.row_count > 1) centred[ranked++] = residual - mean;
    }
    if (problem.row_count == 1) continue;
    regrets[choices] = regret_of(fit, &problem, which.stage);
    regret_logs += log(regrets[choices++]);
  }
  *scored = (score){.rows = rows,
                    .bias = exp(quantile_or_nan(centred, ranked, 0.5)),
                    .choices = choices,
                    .mean_regret = choices ? exp(regret_logs / (double)choices) : NAN,
                    .tenth_regret = quantile_or_nan(regrets, choices, 0.9)};
  scored->error = spread_of(residuals, rows);
  scored->ranking_error = spread_of(centred, ranked);
  free(residuals);
  return TW_OK;
}
