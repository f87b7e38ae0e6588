// Levenberg-Marquardt on the logarithms of the constants. A sample's residual is the logarithm of
// its estimate over its time. The loss has three parts:
// - each residual's distance from its problem's mean, which is what decides a ranking;
// - that mean itself, which counts for less;
// - each constant's distance from its built-in value, which holds those that few timings touch.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "fit/cholesky.h"
#include "fit/constants.h"

enum { MOST_STEPS = 35, MOST_DAMPINGS = 8, MEAN_ROUNDS = 12 };

static const double OUTLIER = 0.3;  // beyond this a residual's pull grows no more
static const double MEAN_WEIGHT = 0.1;
static const double START_WEIGHT = 0.003;
static const double NEAR_BEST = 0.07;    // of the logarithm of a time over the problem's best
static const double FAR_WEIGHT = 0.15;   // a slow config still must not look fast
static const double NUDGE = 0.01;        // for a slope
static const double LONGEST_STEP = 0.7;  // of one constant
static const double LEAST_GAIN = 1e-4;   // a share of the loss
static const double FIRST_DAMPING = 0.01;

typedef struct descent {
  tw_fit *fit;
  tw_constants constants;
  bool holds_out;
  double logs[TW_MAX_COSTS];
  // By sample. A problem's weights add up to 1.
  double *weights, *residuals;
  // By direction and sample. The directions are the terms, and then each of a family's costs: no
  // sample has two families, so all of them are nudged at once.
  float *slopes;
  double gradient[TW_MAX_COSTS];
  double *curvature, *factored;  // lower triangles
} descent;

static double robust_loss(double residual) {
  return OUTLIER * (sqrt(OUTLIER * OUTLIER + residual * residual) - OUTLIER);
}

// That of the square which pulls as hard.
static double robust_weight(double residual) {
  return OUTLIER / sqrt(OUTLIER * OUTLIER + residual * residual);
}

static size_t first_of(const descent *state, const tw_sample_group *group) {
  return (size_t)(group->samples - state->fit->samples);
}

// The next group that takes part, from NULL to NULL.
static const tw_sample_group *next_group(const descent *state, const tw_sample_group *group) {
  const tw_sample_group *end = state->fit->groups + state->fit->group_count;
  group = group ? group + 1 : state->fit->groups;
  while (group < end && state->holds_out && group->is_held_out) group++;
  return group < end ? group : NULL;
}

static void weigh_samples(descent *state) {
  for (const tw_sample_group *group = NULL; (group = next_group(state, group));) {
    double *weights = &state->weights[first_of(state, group)];
    double total = 0;
    for (size_t nth = 0; nth < group->count; nth++) {
      const double behind = log(group->samples[nth].seconds / group->fastest->seconds) / NEAR_BEST;
      total += weights[nth] = FAR_WEIGHT + (1 - FAR_WEIGHT) * exp(-behind * behind);
    }
    for (size_t nth = 0; nth < group->count; nth++) weights[nth] /= total;
  }
}

static double residual_of(const descent *state, const tw_sample_group *group, size_t nth) {
  tw_sample *sample = &group->samples[nth];
  return log(tw_estimate_sample(state->fit, group, sample) / sample->seconds);
}

static double pull_of(const descent *state, size_t sample, double mean) {
  return state->weights[sample] * robust_weight(state->residuals[sample] - mean);
}

// The mean that the robust loss asks for, so that one wild timing does not shift its whole problem.
static double mean_residual(const descent *state, const tw_sample_group *group) {
  const size_t first = first_of(state, group);
  double mean = 0;
  for (int round = 0; round < MEAN_ROUNDS; round++) {
    double sum = 0;
    double total = 0;
    for (size_t at = first; at < first + group->count; at++) {
      const double pull = round ? pull_of(state, at, mean) : state->weights[at];
      sum += pull * state->residuals[at];
      total += pull;
    }
    mean = sum / total;
  }
  return mean;
}

// Leaves the residuals as they are at `logs`.
static double loss_at(descent *state, const double *logs) {
  tw_try_constants(state->fit, &state->constants, logs);
  double loss = 0;
  for (const tw_sample_group *group = NULL; (group = next_group(state, group));) {
    const size_t first = first_of(state, group);
    for (size_t nth = 0; nth < group->count; nth++)
      state->residuals[first + nth] = residual_of(state, group, nth);
    const double mean = mean_residual(state, group);
    loss += MEAN_WEIGHT * robust_loss(mean);
    for (size_t at = first; at < first + group->count; at++)
      loss += state->weights[at] * robust_loss(state->residuals[at] - mean);
  }
  for (size_t nth = 0; nth < state->constants.count; nth++) {
    const double moved = logs[nth] - state->constants.starts[nth];
    loss += START_WEIGHT * moved * moved / 2;
  }
  return loss;
}

static size_t direction_count(const descent *state) {
  return state->constants.term_count + TW_FAMILY_COSTS;
}

static size_t direction_of(const tw_constants *constants, size_t nth) {
  if (nth < constants->term_count) return nth;
  return constants->term_count + (constants->costs[nth] - TW_TERM_COUNT) % TW_FAMILY_COSTS;
}

static void measure_slopes(descent *state) {
  const size_t directions = direction_count(state);
  for (size_t direction = 0; direction < directions; direction++) {
    double logs[TW_MAX_COSTS];
    for (size_t nth = 0; nth < state->constants.count; nth++)
      logs[nth] = state->logs[nth] + (direction_of(&state->constants, nth) == direction) * NUDGE;
    tw_try_constants(state->fit, &state->constants, logs);
    for (const tw_sample_group *group = NULL; (group = next_group(state, group));) {
      for (size_t nth = 0, at = first_of(state, group); nth < group->count; nth++, at++) {
        state->slopes[at * directions + direction] =
            (float)((residual_of(state, group, nth) - state->residuals[at]) / NUDGE);
      }
    }
  }
}

// Adds `factor` times the sample's slopes to a row with a place for each constant.
static void add_slopes(const descent *state, size_t sample, double factor, double *row) {
  const tw_constants *constants = &state->constants;
  const float *slopes = &state->slopes[sample * direction_count(state)];
  for (size_t nth = 0; nth < constants->term_count; nth++) row[nth] += factor * slopes[nth];
  for (size_t nth = 0; nth < TW_FAMILY_COSTS; nth++) {
    const size_t place = constants->places[state->fit->samples[sample].family.first_cost + nth];
    if (place != TW_NO_CONSTANT) row[place] += factor * slopes[constants->term_count + nth];
  }
}

static void add_equation(descent *state, const double *row, double residual, double weight) {
  const size_t count = state->constants.count;
  size_t used[TW_MAX_COSTS];
  size_t used_count = 0;
  weight *= robust_weight(residual);
  for (size_t nth = 0; nth < count; nth++) {
    if (row[nth] == 0) continue;
    used[used_count++] = nth;
    state->gradient[nth] += weight * row[nth] * residual;
    for (size_t other = 0; other < used_count; other++)
      state->curvature[nth * count + used[other]] += weight * row[nth] * row[used[other]];
  }
}

static void form_equations(descent *state) {
  const size_t count = state->constants.count;
  memset(state->curvature, 0, count * count * sizeof *state->curvature);
  for (size_t nth = 0; nth < count; nth++) {
    state->gradient[nth] = START_WEIGHT * (state->logs[nth] - state->constants.starts[nth]);
    state->curvature[nth * count + nth] = START_WEIGHT;
  }
  for (const tw_sample_group *group = NULL; (group = next_group(state, group));) {
    const size_t first = first_of(state, group);
    const double mean = mean_residual(state, group);
    double mean_row[TW_MAX_COSTS] = {0};
    double total = 0;
    for (size_t at = first; at < first + group->count; at++) total += pull_of(state, at, mean);
    for (size_t at = first; at < first + group->count; at++)
      add_slopes(state, at, pull_of(state, at, mean) / total, mean_row);
    add_equation(state, mean_row, mean, MEAN_WEIGHT);
    for (size_t at = first; at < first + group->count; at++) {
      double row[TW_MAX_COSTS];
      for (size_t nth = 0; nth < count; nth++) row[nth] = -mean_row[nth];
      add_slopes(state, at, 1, row);
      add_equation(state, row, state->residuals[at] - mean, state->weights[at]);
    }
  }
}

static bool propose(descent *state, double damping, double *logs) {
  const size_t count = state->constants.count;
  memcpy(state->factored, state->curvature, count * count * sizeof *state->factored);
  for (size_t nth = 0; nth < count; nth++) state->factored[nth * count + nth] *= 1 + damping;
  memcpy(logs, state->gradient, sizeof state->gradient);
  if (!tw_cholesky_solve(state->factored, logs, count)) return false;
  for (size_t nth = 0; nth < count; nth++)
    logs[nth] = state->logs[nth] - fmin(fmax(logs[nth], -LONGEST_STEP), LONGEST_STEP);
  return true;
}

// Gives the loss after one step, or the same if none lowers it.
static double take_step(descent *state, double loss, double *damping) {
  measure_slopes(state);
  form_equations(state);
  for (int tries = 0; tries < MOST_DAMPINGS; tries++) {
    double logs[TW_MAX_COSTS];
    const double tried = propose(state, *damping, logs) ? loss_at(state, logs) : INFINITY;
    if (tried < loss) {
      memcpy(state->logs, logs, sizeof logs);
      *damping /= 4;
      return tried;
    }
    *damping = fmax(5 * *damping, FIRST_DAMPING);
  }
  return loss;
}

static void descend(descent *state, tw_fit_stage stage) {
  state->holds_out = stage == TW_FIT_HOLDING_OUT;
  weigh_samples(state);
  double loss = loss_at(state, state->logs);
  double damping = FIRST_DAMPING;
  for (int step = 0; step < MOST_STEPS; step++) {
    const double before = loss;
    loss = take_step(state, loss, &damping);
    if (loss >= (1 - LEAST_GAIN) * before) break;
  }
  tw_keep_constants(state->fit, &state->constants, state->logs);
  tw_keep_estimates(state->fit, stage);
}

tw_status tw_fit_run(tw_fit *fit, tw_error *error) {
  descent state = {.fit = fit};
  tw_find_constants(fit, &state.constants);
  const size_t count = fit->fitted_count = state.constants.count;
  memcpy(state.logs, state.constants.starts, sizeof state.logs);
  const size_t rows = fit->sample_count;
  state.weights = calloc(2 * (rows + count * count), sizeof *state.weights);
  state.slopes = calloc(rows * direction_count(&state), sizeof *state.slopes);
  const bool has_memory = state.weights && state.slopes;
  if (has_memory) {
    state.residuals = state.weights + rows;
    state.curvature = state.residuals + rows;
    state.factored = state.curvature + count * count;
    descend(&state, TW_FIT_HOLDING_OUT);
    descend(&state, TW_FIT_AFTER);
  }
  free(state.weights);
  free(state.slopes);
  return has_memory ? TW_OK : TW_NO_MEMORY(error);
}
