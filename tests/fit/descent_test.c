// Timings that the model itself made, with other constants, lead the fitter back to those.
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "fit/score.h"
#include "fit/timings_file.h"
#include "options/draw.h"
#include "platform/outputs.h"
#include "select/cost_lines.h"
#include "select/profile_file.h"
#include "unit.h"

enum { PROBLEMS = 120, CANDIDATES = 12, OUTLIER_ONE_IN = 25 };
static const double WITHIN = 3;
static const double FURTHEST = 0.4;  // of the logarithm of a constant, from its built-in value

typedef struct experiment {
  tw_profile built_in, truth;
  tw_timings *timings;
  tw_fit *fit;
} experiment;

static void choose_truth(const char *device, experiment *run) {
  run->built_in = *tw_profile_builtin(device);
  float *costs = run->built_in.costs;
  for (size_t term = 0; term < TW_TERM_COUNT; term++) costs[term] = tw_terms[term].built_in;
  for (tw_family family = {0}; tw_next_family(&family);)
    memcpy(&costs[family.first_cost], family.seed->costs, sizeof family.seed->costs);
  run->truth = run->built_in;
  uint64_t random = 1;
  for (size_t nth = 0; nth < TW_MAX_COSTS; nth++)
    run->truth.costs[nth] *= (float)exp(tw_random_real(&random, -FURTHEST, FURTHEST));
}

static tw_survey *survey_of(const tw_profile *truth) {
  static const problem_spec NOTHING_FIXED;
  suite problems;
  tw_survey *survey = NULL;
  ASSERT_OK(suite_draw(PROBLEMS, 1, truth->is_cpu, &NOTHING_FIXED, &problems, &failure));
  ASSERT_OK(tw_survey_create(truth, WITHIN, CANDIDATES, &survey, &failure));
  for (size_t nth = 0; nth < problems.count; nth++) {
    char label[SPEC_TEXT_CAPACITY];
    spec_format(&problems.rows[nth], label);
    const tw_problem problem = spec_problem(&problems.rows[nth], 0);
    ASSERT_OK(tw_survey_add(survey, label, &problem, false, &failure));
  }
  ASSERT_OK(tw_survey_close(survey, &failure));
  suite_release(&problems);
  return survey;
}

static void write_timings(const experiment *run, bool has_outliers, FILE *file) {
  tw_survey *survey = survey_of(&run->truth);
  bool *is_built = malloc(tw_survey_program_count(survey));
  assert_non_null(is_built);
  for (size_t nth = 0; nth < tw_survey_program_count(survey); nth++) is_built[nth] = true;
  ASSERT_OK(tw_survey_write_head(survey, run->timings, is_built, file, &failure));
  uint64_t random = 2;
  for (size_t problem = 0; problem < PROBLEMS; problem++) {
    const tw_surveyed_problem *told = tw_survey_problem(survey, problem);
    double seconds[4 * CANDIDATES];
    assert_in_range(told->trial_count, 1, 4 * CANDIDATES);
    for (size_t nth = 0; nth < told->trial_count; nth++) {
      const bool is_outlier = has_outliers && tw_random(&random) % OUTLIER_ONE_IN == 0;
      seconds[nth] = told->trials[nth].estimate * (is_outlier ? 5 : 1);
    }
    tw_survey_write_problem(survey, problem, seconds, file);
  }
  free(is_built);
  tw_survey_destroy(survey);
}

static experiment fit_to_truth(const char *device, bool has_outliers) {
  experiment run;
  choose_truth(device, &run);
  ASSERT_OK(tw_timings_create(read_suite_line, &run.timings, &failure));
  tw_gatherer written;
  assert_true(tw_gatherer_open(&written));
  write_timings(&run, has_outliers, written.stream);
  assert_true(tw_gatherer_update(&written));
  assert_null(strstr(written.text, "cost."));
  ASSERT_OK(tw_timings_add(run.timings, written.text, written.length, &failure));
  tw_gatherer_close(&written);
  ASSERT_OK(tw_fit_create(run.timings, &run.fit, &failure));
  assert_int_equal(tw_fit_count(run.fit).skipped, 0);
  ASSERT_OK(tw_fit_run(run.fit, &failure));
  return run;
}

static void release(const experiment *run) {
  tw_fit_destroy(run->fit);
  tw_timings_destroy(run->timings);
}

static score score_of(const experiment *run, tw_fit_stage stage, bool only_held_out) {
  score scored;
  ASSERT_OK(score_fit(run->fit, (selection){stage, only_held_out}, &scored, &failure));
  print_message("%zu timings: errors %.4f and %.4f, regret %.4f\n", scored.rows,
                scored.error.median, scored.error.tenth, scored.mean_regret);
  return scored;
}

// Of the constants that the fit moved far: how much of their distance from the truth is left.
static double distance_left(const experiment *run) {
  const float *fitted = tw_fit_profile(run->fit)->costs;
  double before = 0;
  double after = 0;
  for (size_t nth = 0; nth < TW_MAX_COSTS; nth++) {
    if (fitted[nth] == 0 || fabsf(logf(fitted[nth] / run->built_in.costs[nth])) < 0.15) continue;
    before += fabsf(logf(run->built_in.costs[nth] / run->truth.costs[nth]));
    after += fabsf(logf(fitted[nth] / run->truth.costs[nth]));
  }
  print_message("%.2f of the distance is left\n", after / before);
  return after / before;
}

static void assert_recovers(const char *device) {
  const experiment run = fit_to_truth(device, false);
  const score before = score_of(&run, TW_FIT_BEFORE, true);
  const score unseen = score_of(&run, TW_FIT_HOLDING_OUT, true);
  const score after = score_of(&run, TW_FIT_AFTER, true);
  assert_in_range(unseen.choices, PROBLEMS / 10, PROBLEMS / 3);
  assert_true(before.error.median > 0.04);
  assert_true(unseen.error.median < 0.02 && unseen.mean_regret < 1.01);
  assert_true(after.error.tenth < unseen.error.tenth);
  assert_true(distance_left(&run) < 0.4);
  release(&run);
}

static void a_gpus_constants_are_recovered(void **state) {
  (void)state;
  assert_recovers("h100");
}

static void a_cpus_constants_are_recovered(void **state) {
  (void)state;
  assert_recovers("cpu-avx512");
}

static void a_few_wild_timings_do_little_harm(void **state) {
  (void)state;
  const experiment run = fit_to_truth("h100", true);
  assert_true(score_of(&run, TW_FIT_AFTER, false).error.median < 0.015);
  release(&run);
}

// The build reads both files in profiles/, and each name must be in just one.
static void a_gpus_and_a_cpus_profiles_share_out_every_cost(void **state) {
  (void)state;
  const char *const devices[] = {"portable-gpu", "cpu"};
  tw_profile read[2];
  experiment run;
  for (size_t nth = 0; nth < 2; nth++) {
    run = fit_to_truth(devices[nth], false);
    tw_text text = {0};
    tw_profile_format(tw_fit_profile(run.fit), &text);
    ASSERT_OK(tw_profile_parse(text.data, text.length, &read[nth], &failure));
    assert_non_null(strstr(text.data, nth ? "\ncost.cpu_" : "\ncost.gpu_"));
    free(text.data);
    release(&run);
  }
  for (size_t nth = 0; nth < TW_MAX_COSTS; nth++)
    assert_int_equal((read[0].costs[nth] > 0) + (read[1].costs[nth] > 0), run.truth.costs[nth] > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_gpus_constants_are_recovered),
      cmocka_unit_test(a_cpus_constants_are_recovered),
      cmocka_unit_test(a_few_wild_timings_do_little_harm),
      cmocka_unit_test(a_gpus_and_a_cpus_profiles_share_out_every_cost),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
