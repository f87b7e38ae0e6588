// The tuner's search: the default, the selector's other configs in order, and the best's
// neighbours.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tilewright/tune.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized_struct.h"
#include "platform/clock.h"
#include "runtime/arena.h"
#include "runtime/context.h"
#include "select/select.h"

enum { DEFAULT_BUDGET_SECONDS = 30, MAX_TRIED = 1024, HOPELESS_ESTIMATE_RATIO = 8 };

static const double RANKED_SHARE = 0.6;   // of the budget, before neighbours get their turn
static const double WORTH_A_DUEL = 1.15;  // times the best's seconds
static const double CLEAR_WIN = 0.98;     // anything closer is noise

_Static_assert((int)TW_TUNE_CONFIG_CAPACITY >= (int)TW_CONFIG_TEXT_CAPACITY, "a config must fit");

typedef struct search {
  tw_context *context;
  tw_tune_options options;
  tw_pins pins;
  tw_profile profile;
  tw_arena arena;
  double start;
  bool stopped;
  tw_contender untuned;
  tw_contender best;
  tw_tune_report report;
  tw_error last_failure;
  tw_config tried[MAX_TRIED];
  size_t tried_count;
  tw_ranking ranking;
} search;

static tw_status rank(const search *state, const tw_pins *pins, bool widely, tw_ranking *ranking,
                      tw_error *error) {
  const tw_request request = {&state->arena.workload,         &state->profile, pins,
                              tw_pool_bytes(&state->profile), widely,          &state->pins};
  return tw_select(&request, ranking, error);
}

// Whether one more config, as costly as those so far, fits in this share of the budget.
static bool has_time(const search *state, double share) {
  if (state->stopped || state->arena.hung || state->tried_count == MAX_TRIED) return false;
  const double elapsed = tw_now() - state->start;
  return elapsed + elapsed / (double)TW_MAX(state->tried_count, 1) <
         share * state->report.budget_seconds;
}

static void update_report(search *state) {
  state->report.elapsed_seconds = tw_now() - state->start;
  state->report.default_seconds = state->untuned.seconds;
  state->report.best_seconds = state->best.seconds;
  if (state->report.timed) tw_config_format(&state->best.kernel.config, state->report.best_config);
}

static tw_status compete(search *state, const tw_config *config, tw_error *error) {
  tw_contender contender;
  TW_TRY(tw_kernel_derive(&state->arena.workload.signature, config, &state->profile,
                          &contender.kernel, error));
  TW_TRY(tw_arena_enter(&state->arena, &contender, state->best.seconds, error));
  if (state->report.timed == 0) {
    state->untuned = state->best = contender;
  } else if (contender.seconds < WORTH_A_DUEL * state->best.seconds) {
    double ratio = 1;
    TW_TRY(tw_arena_duel(&state->arena, &state->best, &contender, &ratio, error));
    contender.seconds = ratio * state->best.seconds;
    if (ratio < CLEAR_WIN) state->best = contender;
  }
  return TW_OK;
}

static void try_config(search *state, const tw_config *config) {
  for (size_t nth = 0; nth < state->tried_count; nth++) {
    if (memcmp(&state->tried[nth], config, sizeof *config) == 0) return;
  }
  state->tried[state->tried_count++] = *config;
  if (compete(state, config, &state->last_failure) == TW_OK) {
    state->report.timed++;
  } else {
    state->report.rejected++;
    char text[TW_CONFIG_TEXT_CAPACITY];
    tw_config_format(config, text);
    tw_log(&state->context->driver.logger,
           state->last_failure.status == TW_WRONG_RESULT ? TW_LOG_WARNING : TW_LOG_INFO,
           "the tuner rejects %s: %s", text, state->last_failure.message);
  }
  update_report(state);
  const tw_tune_options *options = &state->options;
  if (options->progress && !options->progress(options->progress_user, &state->report)) {
    state->stopped = true;
  }
}

// Through the selector, as a line of the tuning file goes.
static void try_pins(search *state, const tw_pins *pins) {
  tw_ranking ranking;
  if (rank(state, pins, false, &ranking, NULL) == TW_OK &&
      tw_pins_allow(&state->pins, &ranking.candidates[0].config)) {
    try_config(state, &ranking.candidates[0].config);
  }
}

static void try_ranked(search *state, double share) {
  const tw_candidate *candidates = state->ranking.candidates;
  for (size_t nth = 0; nth < state->ranking.count && has_time(state, share); nth++) {
    // One run of such a kernel could take the whole budget.
    const double slowdown = candidates[nth].seconds / candidates[0].seconds;
    if (slowdown > HOPELESS_ESTIMATE_RATIO && slowdown * state->best.seconds > 0.1) continue;
    try_config(state, &candidates[nth].config);
  }
}

// Every field of a config has a key.
static const tw_config_key *key_of_field(size_t offset) {
  size_t nth = 0;
  while (tw_config_key_at(nth)->offset != offset) nth++;
  return tw_config_key_at(nth);
}

// Doubles and halves each of the keys that matter most, and steps the small ones by one.
static void try_neighbours(search *state) {
#define AT(field) offsetof(tw_config, field)
  static const size_t FIELDS[] = {AT(split_k),    AT(stage_k),      AT(stages),    AT(stage_m),
                                  AT(stage_n),    AT(planes),       AT(occupancy), AT(band),
                                  AT(persistent), AT(partitions_m), AT(writer),    AT(teams),
                                  AT(schedule),   AT(tile_k)};
#undef AT
  enum { STEPS = 4, SMALL = 8 };
  for (size_t before = 0; before != state->tried_count;) {
    before = state->tried_count;
    for (size_t nth = 0; nth < STEPS * TW_COUNT(FIELDS) && has_time(state, 1); nth++) {
      const tw_config_key *key = key_of_field(FIELDS[nth / STEPS]);
      tw_pins pins = tw_pins_of(&state->best.kernel.config);
      const uint32_t value = tw_config_get(&pins.value, key, TW_LHS);
      const uint32_t steps[STEPS] = {2 * value, value / 2, value + (value < SMALL),
                                     value - (value < SMALL)};
      const uint32_t next = steps[nth % STEPS];
      if (next < key->min || next > key->max) continue;
      tw_config_set(&pins.value, key, TW_LHS, next);
      try_pins(state, &pins);
    }
  }
}

static tw_status explore(search *state, tw_error *error) {
  TW_TRY(rank(state, &state->pins, false, &state->ranking, error));
  for (size_t nth = 0; nth < state->ranking.count && !state->report.timed && !state->stopped;
       nth++) {
    try_config(state, &state->ranking.candidates[nth].config);
  }
  if (!state->report.timed) {
    if (error) *error = state->last_failure;
    return state->last_failure.status;
  }
  // However short the search, it does not lose what a longer one found.
  tw_pins earlier;
  if (tw_context_find_tuned(state->context, &state->arena.workload, &state->pins, &earlier)) {
    try_pins(state, &earlier);
  }

  TW_TRY(rank(state, &state->pins, true, &state->ranking, error));
  try_ranked(state, RANKED_SHARE);
  try_neighbours(state);
  try_ranked(state, 1);
  try_neighbours(state);
  return TW_OK;
}

// Many duels make a lucky win likely, so the winner has to beat the default once more.
static void confirm(search *state) {
  if (state->arena.hung || state->best.seconds >= state->untuned.seconds) return;
  double ratio = 1;
  if (tw_arena_duel(&state->arena, &state->untuned, &state->best, &ratio, NULL) == TW_OK &&
      ratio < CLEAR_WIN) {
    state->best.seconds = ratio * state->untuned.seconds;
  } else {
    state->best = state->untuned;
  }
}

// So that no search is spent on a result that cannot be kept.
static tw_status rehearse_saving(const search *state, const tw_problem *problem, tw_error *error) {
  const tw_context *context = state->context;
  if (*context->tuning_file) {
    const tw_workload workload = tw_workload_of(problem);
    return tw_tuning_save(context->tuning_file, context->driver.profile.name, &workload,
                          &state->pins, NULL, error);
  }
  if (!context->tuning_file_is_named) return TW_OK;
  return TW_FAIL(error, TW_IO_FAILED,
                 "the tuning file's path is too long, or relative to a directory that is gone");
}

static tw_status run_search(search *state, const tw_problem *given, tw_error *error) {
  tw_problem problem;
  TW_TRY(tw_problem_resolve(given, &problem, error));
  TW_TRY(tw_config_parse(problem.config, &state->pins, error));
  if (!problem.m || !problem.n || !problem.k || !problem.batch[0] || !problem.batch[1]) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%zu products of %zux%zux%zu leave nothing to tune",
                   problem.batch[0] * problem.batch[1], problem.m, problem.n, problem.k);
  }
  // The host cannot check a caller's epilogue, and it has little bearing on the best config.
  problem.epilogue_source = problem.config = NULL;
  problem.alpha = 1;
  problem.alpha_imaginary = problem.alpha_imaginary != 0;
  problem.beta = problem.beta != 0;
  problem.beta_imaginary = problem.beta_imaginary != 0;
  TW_TRY(rehearse_saving(state, &problem, error));
  tw_context *context = state->context;
  tw_guard_verify(&context->guard, TW_VENDOR_FEATURES);
  state->profile = tw_guard_profile(&context->guard);
  tw_context_load_tuning(context);
  state->start = tw_now();
  TW_TRY(tw_arena_create(&context->driver, &problem, &state->arena, error));
  const tw_status status = explore(state, error);
  if (status == TW_OK) confirm(state);
  tw_arena_release(&state->arena);
  update_report(state);
  if (status != TW_OK || !*context->tuning_file) return status;
  TW_TRY(tw_tuning_save(context->tuning_file, context->driver.profile.name, &state->arena.workload,
                        &state->pins, &state->best.kernel.config, error));
  state->report.saved = true;
  tw_context_load_tuning(context);
  return TW_OK;
}

tw_status tw_tune(tw_context *context, const tw_problem *problem, const tw_tune_options *options,
                  tw_tune_report *report, tw_error *error) {
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_tune_options known;
  TW_TRY(
      tw_sized_struct_read("tw_tune_options", options, sizeof known, &known, sizeof known, error));
  if (report) TW_TRY(tw_sized_struct_check_room("tw_tune_report", report, sizeof *report, error));
  const double budget = known.budget_seconds;
  if (!isfinite(budget) || budget < 0) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "budget_seconds is %g; it must be 0 or more",
                   budget);
  }
  search *state = calloc(1, sizeof *state);
  if (!state) return TW_NO_MEMORY(error);
  state->context = context;
  state->options = known;
  state->report.struct_size = report ? report->struct_size : sizeof *report;
  state->report.budget_seconds = budget > 0 ? budget : DEFAULT_BUDGET_SECONDS;
  const tw_status status = run_search(state, problem, error);
  if (report) *report = state->report;
  free(state);
  return status;
}
