// How well a stage's estimates agree with the timings.
#ifndef TW_CLI_SCORE_H
#define TW_CLI_SCORE_H

#include <fit.h>

// An error is the larger of two times over the smaller, less 1. A figure with no data is NaN.
typedef struct spread {
  double median, tenth;  // the tenth is the 90th percentile
} spread;

typedef struct score {
  size_t rows;
  spread error;
  spread ranking_error;  // once each problem's estimates are scaled to agree on average
  double bias;           // the median of estimate over time, after the same scaling
  size_t choices;        // problems with two timings or more
  double mean_regret, tenth_regret;
} score;

typedef struct selection {
  tw_fit_stage stage;
  bool only_held_out;
  const char *family;  // counts only its rows' errors; NULL for all
} selection;

tw_status score_fit(const tw_fit *fit, selection which, score *scored, tw_error *error);

// The row with the lowest estimate, and its time over the best.
size_t chosen_row(const tw_fit *fit, const tw_fit_problem *problem, tw_fit_stage stage);
double regret_of(const tw_fit *fit, const tw_fit_problem *problem, tw_fit_stage stage);

// The logarithm of estimate over time.
double residual_of(const tw_fit *fit, size_t row, tw_fit_stage stage);

#endif
