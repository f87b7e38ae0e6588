#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/error.h"
#include "base/numbers.h"
#include "commands.h"
#include "device.h"
#include "embedded.h"
#include "messages.h"
#include "runtime/measure.h"

enum { SAMPLES = 4096, TIMEOUT_SECONDS = 60, MAX_BATCH = 11, DEEP_K = 32768 };

typedef struct selftest {
  session on;
  size_t passed, failed, skipped;
  bool is_stuck;  // the queue may never drain
} selftest;

// The remainder keeps the operands' alignment, whole blocks, and a ragged edge where there is one.
static size_t shrink(size_t extent, size_t base, size_t period) {
  return extent > base + period ? base + extent % period : extent;
}

static problem_spec small_twin(const problem_spec *spec) {
  problem_spec small = *spec;
  small.m = shrink(spec->m, 320, 64);
  small.n = shrink(spec->n, 320, 64);
  small.k = shrink(spec->k, spec->k < DEEP_K ? 768 : 8192, 256);
  small.batch = TW_MIN(spec->batch, MAX_BATCH);
  return small;
}

static tw_status check_answer(selftest *test, tw_plan *plan, const tw_problem *problem,
                              tw_fill fill, double *relative_error, tw_error *error) {
  tw_host_data host;
  TW_TRY(tw_host_data_create(problem, fill, 1, &host, error));
  tw_device_data data;
  tw_status status = tw_device_data_create(test->on.queue, &host, &data, error);
  if (status == TW_OK) {
    data.timeout_seconds = TIMEOUT_SECONDS;
    status = tw_measure_error(&data, plan, SAMPLES, relative_error, error);
    test->is_stuck = data.timed_out;
    if (!test->is_stuck) tw_device_data_release(&data);
  }
  if (!test->is_stuck) tw_host_data_release(&host);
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
  TW_TRY(check_answer(test, plan, &scaled, TW_FILL_SMALL_INTEGERS, relative_error, error));
  return check_answer(test, plan, &plain, TW_FILL_RANDOM, relative_error, error);
}

static void run_case(selftest *test, const problem_spec *spec, size_t variant) {
  char label[SPEC_TEXT_CAPACITY];
  spec_format(spec, label);
  const tw_problem problem = spec_problem(spec, variant);
  if (spec->dtype == TW_F64 && !(test->on.profile->features & TW_FEATURE_F64)) {
    printf("%s: skipped, the device has no f64\n", label);
    test->skipped++;
    return;
  }
  // Out before the work, so that a report which a driver's crash cuts short names the case.
  printf("%s%s%s: ", label, problem.config ? " config=" : "", problem.config ? problem.config : "");
  fflush(stdout);
  tw_plan *plan = NULL;
  tw_error error;
  double relative_error = 0;
  tw_status status = tw_plan_create(test->on.context, &problem, &plan, &error);
  if (status == TW_OK) status = check_plan(test, plan, spec, &relative_error, &error);
  if (status == TW_OK) {
    char kernel[KERNEL_SUMMARY_CAPACITY];
    summarise_config(tw_plan_config(plan), kernel);
    printf("ok, error %.1e, %s\n", relative_error, kernel);
    test->passed++;
  } else {
    printf("FAILED: %s\n", error.message);
    test->failed++;
  }
  if (plan && (status != TW_OK || test->on.verbose)) printf("  %s\n", tw_plan_config(plan));
  if (!test->is_stuck) tw_plan_destroy(plan);
}

static void print_system(const session *on) {
  const device_names names = names_of_device(on->device);
  struct utsname system = {.sysname = ""};
  uname(&system);
  printf("Tilewright %s on %s %s %s\nDevice: %s\nPlatform: %s\nVersion: %s\nDriver: %s\n",
         tw_version(), system.sysname, system.release, system.machine, names.device, names.platform,
         names.version, names.driver);
  describe_profile(on->profile, "");
}

static tw_status run_cases(const options *given, const suite *cases, tw_error *error) {
  // Remembered verdicts and binaries would say nothing about the driver as it is now.
  options fresh = *given;
  fresh.uncached = true;
  tw_text warnings = {0};
  fresh.warnings = &warnings;
  selftest test = {0};
  TW_TRY(session_open(&fresh, &test.on, error));
  print_system(&test.on);
  print_verdicts(&test.on);
  puts("\nKnown answers:");
  for (const problem_spec *row = cases->rows; row < cases->rows + cases->count; row++) {
    for (size_t variant = 0; variant < spec_variant_count(row) && !test.is_stuck; variant++) {
      run_case(&test, row, variant);
    }
  }
  printf("\n%zu passed, %zu failed, %zu skipped%s\n", test.passed, test.failed, test.skipped,
         test.is_stuck ? "; the device hangs, so the rest did not run" : "");
  if (warnings.length) {
    printf("Fallbacks and warnings, which cost speed but no result:\n%s", warnings.data);
  } else {
    puts("Nothing fell back.");
  }
  if (!test.is_stuck) session_close(&test.on);
  free(warnings.data);
  if (!test.failed) return TW_OK;
  return TW_FAIL(error, TW_WRONG_RESULT, "the self-test failed; please send its report");
}

tw_status selftest_main(const options *given, tw_error *error) {
  suite cases;
  TW_TRY(given->suite
             ? load_problems(given, &cases, error)
             : suite_parse(SELFTEST_SUITE, strlen(SELFTEST_SUITE), &given->spec, &cases, error));
  const tw_status status = run_cases(given, &cases, error);
  suite_release(&cases);
  return status;
}
