#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/numbers.h"
#include "common/output.h"
#include "common/summary.h"
#include "embedded.h"
#include "opencl/features.h"
#include "opencl/operands.h"
#include "options/choices.h"
#include "options/wording.h"
#include "platform/clock.h"
#include "platform/outputs.h"
#include "platform/system.h"
#include "selftest/report.h"

enum { SAMPLES = 4096, TIMEOUT_SECONDS = 60, MAX_BATCH = 11, DEEP_K = 32768 };

typedef struct selftest {
  session on;
  size_t passed, failed, skipped;
  bool is_stuck;  // the queue may never drain
  FILE *report;   // or NULL
} selftest;

#define REPORT(test, ...) ((test)->report ? print_comment((test)->report, __VA_ARGS__) : (void)0)

// The remainder keeps the operands' alignment, whole blocks, and a ragged edge where there is one.
static size_t shrink(size_t extent, size_t base, size_t period) {
  return extent > base + period ? base + extent % period : extent;
}

static problem_spec small_twin(const problem_spec *spec) {
  problem_spec small = *spec;
  small.m = shrink(spec->m, 320, 64);
  small.n = shrink(spec->n, 320, 64);
  small.k = shrink(spec->k, spec->k < DEEP_K ? 768 : 8192, 256);
  small.batch = MIN(spec->batch, MAX_BATCH);
  small.groups = MIN(spec->groups, MAX_BATCH);
  small.experts.b.count = MIN(spec->experts.b.count, MAX_BATCH);
  return small;
}

// Polls, since OpenCL has no wait that gives up.
static tw_status run_once(selftest *test, tw_plan *plan, const operands *held, tw_error *error) {
  const tw_problem problem = operands_problem(held, 0);
  cl_event done = NULL;
  TRY(tw_plan_run(plan, test->on.queue, &problem, 0, NULL, &done, error));
  const double deadline = tw_now() + TIMEOUT_SECONDS;
  cl_int state = CL_QUEUED;
  cl_int code = clFlush(test->on.queue);
  while (!code && state > CL_COMPLETE && tw_now() < deadline) {
    tw_sleep(1e-3);
    code = clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, INTO(state));
  }
  clReleaseEvent(done);
  test->is_stuck = !code && state > CL_COMPLETE;
  if (!test->is_stuck) return tw_check_opencl(code ? code : state, "the kernel", error);
  return FAIL(error, TW_OPENCL_FAILED, "the kernel does not end within %d s", TIMEOUT_SECONDS);
}

static tw_status check_answer(selftest *test, tw_plan *plan, const tw_problem *problem,
                              tw_fill fill, double *relative_error, tw_error *error) {
  tw_reference *data = NULL;
  TRY(tw_reference_create(problem, fill, 1, &data, error));
  operands held;
  tw_status status = operands_create(&test->on, &OPENCL_MEMORY, data, 1, &held, error);
  held.least_samples = SAMPLES;
  if (status == TW_OK) status = run_once(test, plan, &held, error);
  if (status == TW_OK) status = operands_check(&held, 0, relative_error, error);
  if (!test->is_stuck) operands_release(&held);
  tw_reference_destroy(data);
  return status;
}

// Exactly on small integers with alpha and beta, then within the error bound on random data.
static tw_status check_plan(selftest *test, tw_plan *plan, const problem_spec *spec,
                            double *relative_error, tw_error *error) {
  const problem_spec small = small_twin(spec);
  const tw_problem plain = spec_problem(&small, 0);
  tw_problem scaled = plain;
  scaled.alpha = 2;
  scaled.beta = -1;
  TRY(check_answer(test, plan, &scaled, TW_FILL_SMALL_INTEGERS, relative_error, error));
  return check_answer(test, plan, &plain, TW_FILL_RANDOM, relative_error, error);
}

static void run_case(selftest *test, const problem_spec *spec, size_t variant) {
  char label[SPEC_TEXT_CAPACITY];
  spec_format(spec, label);
  const tw_problem problem = spec_problem(spec, variant);
  if (needs_f64(spec->dtype) && !tw_profile_has_feature(test->on.profile, "f64")) {
    printf("%s: skipped, the device has no f64\n", label);
    test->skipped++;
    return;
  }
  // Out before the work, so that a report which a driver's crash cuts short names the case.
  print_text("%s%s%s: ", label, problem.config ? " config=" : "",
             problem.config ? problem.config : "");
  fflush(stdout);
  REPORT(test, "%s", label);
  tw_plan *plan = NULL;
  tw_error error;
  double relative_error = 0;
  tw_status status = tw_plan_create(test->on.context, &problem, &plan, &error);
  if (status == TW_OK) status = check_plan(test, plan, spec, &relative_error, &error);
  if (status == TW_OK) {
    printf("ok, error %.1e, %s\n", relative_error, summarise_config(tw_plan_config(plan)).text);
    REPORT(test, "  ok, error %.1e, %s", relative_error, tw_plan_config(plan));
    test->passed++;
  } else {
    in_option_words(status, spec, &error);
    PRINT_LINE("FAILED: %s", error.message);
    REPORT(test, "  FAILED: %s", error.message);
    if (plan) REPORT(test, "  %s", tw_plan_config(plan));
    test->failed++;
  }
  if (plan && (status != TW_OK || test->on.verbose)) printf("  %s\n", tw_plan_config(plan));
  if (!test->is_stuck) tw_plan_destroy(plan);
}

static void print_system(const selftest *test) {
  const session *on = &test->on;
  const device_names names = names_of_device(on->device);
  const tw_system_names host = tw_names_of_system();
  printf("Tilewright %s on %s %s %s\nDevice: %s\nPlatform: %s\nVersion: %s\nDriver: %s\n",
         tw_version(), host.system, host.release, host.processor, names.device, names.platform,
         names.version, names.driver);
  REPORT(test, "Tilewright %s on %s %s; %s, %s, driver %s", tw_version(), host.system,
         host.processor, names.platform, names.version, names.driver);
  print_profile(on->profile, "");
}

static void print_fallbacks(const selftest *test, char *warnings) {
  puts(*warnings ? "Fallbacks and warnings, which cost speed but no result:"
                 : "Nothing fell back.");
  for (char *line = strtok(warnings, "\n"); line; line = strtok(NULL, "\n")) {
    PRINT_LINE("%s", line);
    REPORT(test, "Warning: %s", line);
  }
}

// `warnings` holds the options' stream of them.
static tw_status run_cases(const options *given, tw_gatherer *warnings, const suite *cases,
                           FILE *report, tw_error *error) {
  selftest test = {.report = report};
  TRY(session_open(given, &test.on, error));
  print_system(&test);
  print_verdicts(&test.on);
  puts("\nKnown answers:");
  for (const problem_spec *row = cases->rows; row < cases->rows + cases->count; row++) {
    for (size_t variant = 0; variant < spec_variant_count(row) && !test.is_stuck; variant++) {
      run_case(&test, row, variant);
    }
  }
  printf("\n%zu passed, %zu failed, %zu skipped%s\n", test.passed, test.failed, test.skipped,
         test.is_stuck ? "; the device hangs, so the rest did not run" : "");
  REPORT(&test, "%zu passed, %zu failed, %zu skipped", test.passed, test.failed, test.skipped);
  if (tw_gatherer_update(warnings)) print_fallbacks(&test, warnings->text);
  if (!test.is_stuck) session_close(&test.on);
  if (!test.failed) return TW_OK;
  return FAIL(error, TW_WRONG_RESULT, "the self-test failed; please send its report");
}

static tw_status run_afresh(const options *given, const suite *cases, FILE *report,
                            tw_error *error) {
  // Remembered verdicts and binaries would say nothing about the driver as it is now.
  options fresh = *given;
  fresh.uncached = true;
  tw_gatherer warnings;
  if (!tw_gatherer_open(&warnings)) return NO_MEMORY(error);
  fresh.warnings = warnings.stream;
  const tw_status status = run_cases(&fresh, &warnings, cases, report, error);
  tw_gatherer_close(&warnings);
  return status;
}

tw_status selftest_check(const options *given, tw_error *error) {
  if (given->seconds && !given->report) return REFUSE("--seconds goes with --report FILE");
  return output_is_stdout(given->report) ? REFUSE("give --report a file") : TW_OK;
}

tw_status selftest_main(const options *given, tw_error *error) {
  suite cases;
  TRY(given->suite ? load_problems(given, &cases, error)
                   : suite_parse(SELFTEST_SUITE, &given->spec, &cases, error));
  FILE *report = NULL;
  tw_status status = given->report ? report_open(given, &report, error) : TW_OK;
  if (status == TW_OK) status = run_afresh(given, &cases, report, error);
  tw_error unwritten;
  if (report && report_close(given, report, &unwritten) != TW_OK && status == TW_OK) {
    *error = unwritten;
    status = unwritten.status;
  }
  suite_release(&cases);
  return status;
}
