#include "fit/heat.h"

#include <math.h>
#include <stdlib.h>

#include "bench/contest.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/summary.h"
#include "platform/clock.h"

enum { MOST_TURNS = 5, MOST_CALLS = 2048, MOST_LOADING_FACTOR = 16, SHOWN_TRIALS = 6 };

typedef struct method {
  size_t turns;
  double turn_seconds;
  double fraction;  // the quantile of the turns that counts
} method;

// A GPU's clock wanders both ways. Other programs can only slow a CPU.
static const method METHODS[2] = {{3, 0.8e-3, 0.5}, {MOST_TURNS, 2e-3, 0}};

typedef struct runner {
  tw_plan *plan;
  double latest;  // the time of a call
  size_t turns;
  double samples[MOST_TURNS];
} runner;

// A long call is timed well enough by fewer turns.
static size_t turns_for(const method *way, double seconds) {
  return seconds > 8 * way->turn_seconds ? (way->turns + 1) / 2 : way->turns;
}

double heat_seconds(const tw_profile_info *device, const tw_trial *trial) {
  const method *way = &METHODS[device->is_cpu];
  return trial->estimate +
         (double)turns_for(way, trial->estimate) * fmax(way->turn_seconds, trial->estimate);
}

static tw_status time_calls(runner *each, const operands *held, size_t calls, size_t *next_copy,
                            tw_error *error) {
  const double start = tw_now();
  for (size_t call = 0; call < calls; call++) {
    const tw_problem problem = operands_problem(held, (*next_copy)++ % held->copies);
    TRY(tw_plan_run(each->plan, held->on->queue, &problem, 0, NULL, NULL, error));
  }
  TRY(held->memory->finish(held->on, error));
  each->latest = (tw_now() - start) / (double)calls;
  return TW_OK;
}

// Turn 0 is one call that counts for nothing, since the driver may still be loading the kernel.
static tw_status take_turn(runner *each, const tw_trial *trial, size_t turn, const operands *held,
                           size_t *next_copy, tw_error *error) {
  const method *way = &METHODS[held->on->info.is_cpu];
  if (turn == 0) {
    TRY(time_calls(each, held, 1, next_copy, error));
    each->latest =
        fmin(each->latest, fmax(2 * trial->estimate, each->latest / MOST_LOADING_FACTOR));
  } else if (turn <= turns_for(way, each->latest)) {
    const double calls = fmax(round(way->turn_seconds / each->latest), 1);
    TRY(time_calls(each, held, (size_t)fmin(calls, MOST_CALLS), next_copy, error));
    each->samples[each->turns++] = each->latest;
  }
  return TW_OK;
}

void report_failed_trial(const tw_survey *survey, size_t problem, const tw_trial *trial,
                         const char *message) {
  char *config = tw_survey_config(survey, trial);
  print_note("%s config=%s: a kernel of %s fails: %s", tw_survey_problem(survey, problem)->label,
             config ? config : "", tw_survey_family(survey, trial), message);
  free(config);
}

bool heat_run(const tw_survey *survey, size_t problem, const operands *held, bool *is_built,
              double *seconds) {
  const tw_surveyed_problem *told = tw_survey_problem(survey, problem);
  const size_t count = told->trial_count;
  const method *way = &METHODS[held->on->info.is_cpu];
  runner *field = calloc(count, sizeof *field);
  if (!field) return false;
  bool is_sound = true;
  size_t next_copy = 0;
  tw_error error;
  for (size_t nth = 0; nth < count; nth++) {
    const tw_trial *trial = &told->trials[nth];
    if (is_built[trial->program] &&
        tw_survey_plan(survey, problem, trial, held->on->context, &field[nth].plan, &error)) {
      report_failed_trial(survey, problem, trial, error.message);
    }
  }
  for (size_t step = 0; step < (way->turns + 1) * count && is_sound; step++) {
    const size_t turn = step / count;
    const size_t nth = turn % 2 ? count - 1 - step % count : step % count;
    const tw_trial *trial = &told->trials[nth];
    runner *each = &field[nth];
    if (!each->plan || take_turn(each, trial, turn, held, &next_copy, &error) == TW_OK) continue;
    is_sound = error.status == TW_OUT_OF_MEMORY && !error.opencl_code;
    if (!is_sound) {
      report_failed_trial(survey, problem, trial, error.message);
      is_built[trial->program] = false;
    }
    tw_plan_destroy(each->plan);
    *each = (runner){0};
  }
  for (size_t nth = 0; nth < count; nth++) {
    runner *each = &field[nth];
    seconds[nth] = each->turns ? quantile(each->samples, each->turns, way->fraction) : 0;
    tw_plan_destroy(each->plan);
  }
  free(field);
  return is_sound;
}

static void print_trial(const tw_survey *survey, const tw_trial *trial, double seconds) {
  char *config = tw_survey_config(survey, trial);
  PRINT_LINE("  %9.1f us, model %9.1f  %s: %s  %s%s", 1e6 * seconds, 1e6 * trial->estimate,
             tw_survey_family(survey, trial), summarise_config(config ? config : "").text,
             trial->is_default ? "(default) " : "", trial->pins ? trial->pins : "");
  free(config);
}

static bool is_ahead(const double *seconds, size_t one, size_t other) {
  return seconds[one] > 0 &&
         (seconds[one] < seconds[other] || (seconds[one] == seconds[other] && one < other));
}

// Of the trials that differ only in split_k, the fastest stands for all.
static bool is_shown(const tw_surveyed_problem *told, const double *seconds, size_t nth) {
  for (size_t other = 0; other < told->trial_count && !told->trials[nth].is_default; other++) {
    if (told->trials[other].kernel == told->trials[nth].kernel && is_ahead(seconds, other, nth))
      return false;
  }
  return seconds[nth] > 0;
}

void print_heat(const tw_survey *survey, size_t problem, const double *seconds, bool verbose) {
  const tw_surveyed_problem *told = tw_survey_problem(survey, problem);
  progress_clear();
  PRINT_LINE("%s", told->label);
  for (size_t shown = 0, last = SIZE_MAX;; shown++) {
    size_t next = SIZE_MAX;
    for (size_t nth = 0; nth < told->trial_count; nth++) {
      if ((last == SIZE_MAX || is_ahead(seconds, last, nth)) &&
          (next == SIZE_MAX || is_ahead(seconds, nth, next)) && is_shown(told, seconds, nth))
        next = nth;
    }
    if (next == SIZE_MAX) return;
    if (shown < SHOWN_TRIALS || verbose || told->trials[next].is_default)
      print_trial(survey, &told->trials[next], seconds[next]);
    last = next;
  }
}
