// Works out what to time, compiles it in many processes, and times it in one.
#include "fit/recorder.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tilewright/cache.h>

#include "common/fail.h"
#include "common/messages.h"
#include "fit/heat.h"
#include "fit/timings_file.h"
#include "fit/workers.h"
#include "options/choices.h"
#include "options/wording.h"
#include "platform/children.h"
#include "platform/clock.h"
#include "platform/system.h"

enum {
  DEFAULT_PROBLEMS = 200,
  DEFAULT_SEED = 1000,  // not that of `bench`, which then judges a fit on other problems
  DEFAULT_CANDIDATES = 8,
  DEFAULT_SECONDS = 300,
  MOST_DEFAULT_JOBS = 16,
  PROBE_SECONDS = 60,
};
static const double DEFAULT_WITHIN = 1.6;
static const double OPENING_SECONDS = 2;
static const double LOADING_SECONDS = 0.015;  // a program, from the disk cache

typedef struct tally {
  size_t problems, timings;
  double progress;  // in this pass: the expected seconds of the problems that have had their turn
  int write_errno;
} tally;

typedef struct recording {
  const options *given;
  FILE *file;
  tw_profile_info device;
  tw_survey *survey;
  size_t problem_count, program_count, feature_count;
  double deadline, timing_start, expected_seconds;
  stock buffers;
  // In shared memory.
  tw_profile *profile;
  tally *counts;
  bool *is_built, *is_timed;
} recording;

static bool probe(const session *on, size_t task, void *user) {
  (void)task;
  const recording *run = user;
  tw_profile *profile = NULL;
  if (tw_context_profile(on->context, &profile, NULL) == TW_OK)
    memcpy(run->profile, profile, tw_profile_bytes());
  tw_profile_destroy(profile);
  return true;
}

static tw_status choose_problems(const recording *run, suite *problems, tw_error *error) {
  options own = *run->given;
  if (own.suite || own.spec.m) return load_problems(&own, problems, error);
  if (!own.random) own.random = DEFAULT_PROBLEMS;
  if (!own.seed.is_given) own.seed.value = DEFAULT_SEED;
  return draw_problems(&own, kind_of_device(run->profile), problems, error);
}

static void add_problem(tw_survey *survey, const problem_spec *row) {
  char label[SPEC_TEXT_CAPACITY];
  spec_format(row, label);
  const tw_problem problem = spec_problem(row, 0);
  tw_error error;
  tw_status status = check_can_be_fitted(row, &error);
  if (status == TW_OK)
    status = tw_survey_add(survey, label, &problem, row->config_count > 0, &error);
  if (in_option_words(status, row, &error) != TW_OK) {
    print_note("%s: %s", label, error.message);
    return;
  }
  for (size_t nth = 0; nth < row->config_count; nth++) {
    if (row->configs[nth] && tw_survey_pin(survey, row->configs[nth], &error) != TW_OK)
      print_note("%s config=%s: %s", label, row->configs[nth], error.message);
  }
}

// The vendor features come first, so that their trials too run side by side.
static bool build(const session *on, size_t task, void *user) {
  const recording *run = user;
  tw_error error;
  if (task < run->feature_count) {
    return tw_context_check_feature(on->context, tw_feature_at(task), &error) != TW_WRONG_RESULT;
  }
  const size_t program = task - run->feature_count;
  progress_show((double)program / (double)run->program_count, "compiling");
  size_t problem = 0;
  const tw_trial *trial = tw_survey_user(run->survey, program, &problem);
  tw_plan *plan = NULL;
  const tw_status status = tw_survey_plan(run->survey, problem, trial, on->context, &plan, &error);
  tw_plan_destroy(plan);
  run->is_built[program] = status == TW_OK;
  if (status != TW_OK) report_failed_trial(run->survey, problem, trial, error.message);
  return status == TW_OK || status == TW_COMPILE_FAILED || status == TW_UNSUPPORTED;
}

static void blame_build(size_t task, const char *cause, void *user) {
  const recording *run = user;
  if (task < run->feature_count) {
    print_note("the feature %s: %s", tw_feature_at(task), cause);
    return;
  }
  size_t problem = 0;
  const tw_trial *trial = tw_survey_user(run->survey, task - run->feature_count, &problem);
  report_failed_trial(run->survey, problem, trial, cause);
}

// Before the compiling, `is_built` is NULL.
static double expected_seconds(const recording *run, size_t problem, const bool *is_built) {
  const tw_surveyed_problem *told = tw_survey_problem(run->survey, problem);
  double seconds = 0;
  for (const tw_trial *trial = told->trials; trial < told->trials + told->trial_count; trial++) {
    if (is_built ? is_built[trial->program] : trial->program < run->program_count)
      seconds += heat_seconds(&run->device, trial);
  }
  return seconds;
}

static double all_expected_seconds(const recording *run, const bool *is_built) {
  double seconds = 0;
  for (size_t nth = 0; nth < run->problem_count; nth++)
    seconds += expected_seconds(run, nth, is_built);
  return seconds;
}

// Problems come by type. A first pass that is late skips some, to leave time for every type.
static bool is_late(const recording *run, double expected) {
  const double share = (run->counts->progress += expected) / run->expected_seconds;
  return tw_now() - run->timing_start > (0.1 + 0.9 * share) * (run->deadline - run->timing_start);
}

// A stream with no buffer has failed before the flush, and errno may have changed since.
static void flush(const recording *run) {
  if (fflush(run->file) != 0) {
    run->counts->write_errno = errno;
  } else if (ferror(run->file)) {
    run->counts->write_errno = EIO;
  }
}

static void keep(recording *run, size_t problem, const double *seconds) {
  const tw_surveyed_problem *told = tw_survey_problem(run->survey, problem);
  tw_survey_write_problem(run->survey, problem, seconds, run->file);
  flush(run);
  bool has_pins = false;
  const size_t before = run->counts->timings;
  for (size_t nth = 0; nth < told->trial_count; nth++) {
    run->counts->timings += seconds[nth] > 0;
    has_pins |= told->trials[nth].pins != NULL;
  }
  run->counts->problems += run->counts->timings > before;
  if (has_pins || run->given->verbose)
    print_heat(run->survey, problem, seconds, run->given->verbose);
}

static bool time_problem(const session *on, size_t task, void *user) {
  recording *run = user;
  const size_t problem = task % run->problem_count;
  const double expected = expected_seconds(run, problem, run->is_built);
  if (run->is_timed[problem] || run->counts->write_errno || expected == 0) return true;
  if (task < run->problem_count && is_late(run, expected)) return true;
  const tw_surveyed_problem *told = tw_survey_problem(run->survey, problem);
  progress_show((double)run->counts->problems / (double)run->problem_count, told->label);
  tw_error error;
  if (stock_serve(&run->buffers, on, &told->problem, &error) != TW_OK) {
    print_note("%s: %s", told->label, error.message);
    run->is_timed[problem] = true;
    return true;
  }
  double *seconds = calloc(told->trial_count, sizeof *seconds);
  run->is_timed[problem] =
      seconds && heat_run(run->survey, problem, &run->buffers.held, run->is_built, seconds);
  if (run->is_timed[problem]) keep(run, problem, seconds);
  free(seconds);
  return run->is_timed[problem];
}

static void blame_problem(size_t task, const char *cause, void *user) {
  const recording *run = user;
  print_note("%s: %s", tw_survey_problem(run->survey, task % run->problem_count)->label, cause);
}

static tw_status build_all(recording *run, tw_error *error) {
  const options *given = run->given;
  const double start = tw_now();
  const double timing = OPENING_SECONDS + 1.2 * all_expected_seconds(run, NULL) +
                        LOADING_SECONDS * (double)run->program_count;
  const size_t cores = tw_core_count();
  while (tw_feature_at(run->feature_count)) run->feature_count++;
  const work all = {build,
                    run,
                    run->feature_count + run->program_count,
                    given->jobs ? given->jobs : MIN(cores, MOST_DEFAULT_JOBS),
                    run->deadline - fmin(timing, (run->deadline - start) / 2),
                    blame_build};
  TRY(workers_run(given, &all, error));
  size_t built = 0;
  for (size_t nth = 0; nth < run->program_count; nth++) built += run->is_built[nth];
  PRINT_LINE("Built %zu of %zu kernels in %.0f s.", built, run->program_count, tw_now() - start);
  return TW_OK;
}

static tw_status time_all(recording *run, const tw_timings *earlier, tw_error *error) {
  TRY(tw_survey_write_head(run->survey, earlier, run->is_built, run->file, error));
  flush(run);
  run->timing_start = tw_now();
  run->deadline = fmax(run->deadline, run->timing_start + OPENING_SECONDS);
  run->expected_seconds = all_expected_seconds(run, run->is_built);
  const work all = {time_problem, run, 2 * run->problem_count, 1, run->deadline, blame_problem};
  TRY(workers_run(run->given, &all, error));
  const tally *counts = run->counts;
  if (counts->write_errno) {
    return FAIL(error, TW_IO_FAILED, "cannot write the timings: %s", strerror(counts->write_errno));
  }
  PRINT_LINE("Recorded %zu timings of %zu of %zu problems in %.0f s.", counts->timings,
             counts->problems, run->problem_count, tw_now() - run->timing_start);
  if (counts->timings) return TW_OK;
  return FAIL(error, TW_UNSUPPORTED, "nothing was timed; if no kernel failed, give more --seconds");
}

static tw_status survey_and_time(recording *run, const suite *problems, const tw_timings *earlier,
                                 tw_error *error) {
  const options *given = run->given;
  TRY(tw_survey_create(run->profile, given->within ? given->within : DEFAULT_WITHIN,
                       given->candidates ? given->candidates : DEFAULT_CANDIDATES, &run->survey,
                       error));
  for (size_t nth = 0; nth < problems->count; nth++) add_problem(run->survey, &problems->rows[nth]);
  TRY(tw_survey_close(run->survey, error));
  run->problem_count = tw_survey_problem_count(run->survey);
  const size_t wanted = tw_survey_program_count(run->survey);
  run->program_count = given->kernels ? MIN(wanted, given->kernels) : wanted;
  PRINT_LINE("%s: %zu problems call for %zu kernels.", tw_profile_name(run->profile),
             run->problem_count, wanted);
  const size_t bytes = sizeof(tally) + wanted + run->problem_count;
  run->counts = tw_shared_create(bytes);
  if (!run->counts) return NO_MEMORY(error);
  run->is_built = (bool *)(run->counts + 1);
  run->is_timed = run->is_built + wanted;
  tw_status status = build_all(run, error);
  if (status == TW_OK) status = time_all(run, earlier, error);
  tw_shared_destroy(run->counts, bytes);
  return status;
}

static tw_status record(recording *run, const tw_timings *earlier, tw_error *error) {
  TRY(workers_run(run->given, &(work){probe, run, 1, 1, tw_now() + PROBE_SECONDS}, error));
  const char *name = tw_profile_name(run->profile);
  if (!*name) return FAIL(error, TW_IO_FAILED, "no worker could look at the device");
  if (!tw_timings_allow(earlier, run->profile)) {
    return REFUSE("%s holds timings of %s, and this is %s; record to another file",
                  run->given->record, tw_profile_name(tw_timings_device(earlier)), name);
  }
  run->device.struct_size = sizeof run->device;
  TRY(tw_profile_get_info(run->profile, &run->device, error));
  suite problems;
  TRY(choose_problems(run, &problems, error));
  const tw_status status = survey_and_time(run, &problems, earlier, error);
  tw_survey_destroy(run->survey);
  suite_release(&problems);
  return status;
}

tw_status record_timings(const options *given, const tw_timings *earlier, FILE *file,
                         tw_error *error) {
  TRY(tw_disk_cache_check(given->cache_dir, error));
  recording run = {.given = given,
                   .file = file,
                   .deadline = tw_now() + (given->seconds ? given->seconds : DEFAULT_SECONDS),
                   .profile = tw_shared_create(tw_profile_bytes())};
  if (!run.profile) return NO_MEMORY(error);
  const tw_status status = record(&run, earlier, error);
  tw_shared_destroy(run.profile, tw_profile_bytes());
  return status;
}
