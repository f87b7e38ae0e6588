#include <math.h>
#include <stdlib.h>

#include "fit/score.h"
#include "fit/timings_file.h"
#include "problem/problem.h"
#include "select/profile_file.h"
#include "select/select.h"
#include "unit.h"

#define PROBLEM "256x256x4096 nn"

typedef struct reading {
  tw_text text;
  tw_timings *timings;
  tw_fit *fit;
} reading;

// A head of 16 lines, and then kernels 1 and 2: the first two candidates.
static void add_head(tw_text *text, const char *device) {
  const tw_profile *profile = tw_profile_builtin(device);
  tw_text_printf(text, "tilewright_timings = 1\n");
  tw_profile_format(profile, text);
  tw_problem given;
  tw_problem resolved;
  static tw_ranking ranking;
  ASSERT_OK(read_suite_line(PROBLEM, &given, &failure));
  ASSERT_OK(tw_problem_resolve(&given, &resolved, &failure));
  const tw_workload workload = tw_workload_of(&resolved);
  ASSERT_OK(tw_select_as_a_call("split_k=1", &workload, profile, &ranking, &failure));
  assert_true(ranking.count >= 2);
  for (size_t nth = 0; nth < 2; nth++) {
    char config[TW_CONFIG_TEXT_CAPACITY];
    tw_config_format(&ranking.candidates[nth].config, config);
    tw_text_printf(text, "kernel %zu %s %s\n", nth + 1, ranking.candidates[nth].family.seed->name,
                   config);
  }
}

static reading start(const char *lines) {
  reading made = {0};
  add_head(&made.text, "h100");
  tw_text_printf(&made.text, "%s", lines);
  ASSERT_OK(tw_timings_create(read_suite_line, &made.timings, &failure));
  return made;
}

static tw_status finish(reading *made, tw_error *error) {
  const tw_status status = tw_timings_add(made->timings, made->text.data, made->text.length, error);
  return status == TW_OK ? tw_fit_create(made->timings, &made->fit, error) : status;
}

static void release(const reading *made) {
  tw_fit_destroy(made->fit);
  tw_timings_destroy(made->timings);
  free(made->text.data);
}

static void assert_refused(const char *lines, const char *words) {
  reading made = start(lines);
  ASSERT_FAILS(finish(&made, &failure), TW_INVALID_ARGUMENT, words);
  release(&made);
}

static void regret_is_the_first_choices_time_over_the_best(void **state) {
  (void)state;
  reading made = start(
      "\r\n# By hand\r\n PROBLEM\t256X256X4096 NN|1:1=30\xC2\xA0"
      "2:1=2.0E1 # both\r\nproblem 512x256x4096 nn | 1:1=7");
  ASSERT_OK(finish(&made, &failure));
  score scored;
  ASSERT_OK(score_fit(made.fit, (selection){TW_FIT_BEFORE}, &scored, &failure));
  assert_int_equal(scored.rows, 3);
  assert_int_equal(scored.choices, 1);
  assert_true(fabs(scored.mean_regret - 1.5) < 1e-6);
  release(&made);
}

static void a_later_timing_replaces_an_earlier_one_on_the_same_device(void **state) {
  (void)state;
  reading made = start("problem " PROBLEM " | 1:1=30 2:1=20\n");
  add_head(&made.text, "a100");
  tw_text_printf(&made.text, "problem " PROBLEM " | 1:1=50\n");
  add_head(&made.text, "h100");
  tw_text_printf(&made.text, "problem " PROBLEM " | 1:1=10\n");
  ASSERT_OK(finish(&made, &failure));
  assert_int_equal(tw_fit_count(made.fit).problems, 2);
  const tw_fit_problem first = tw_fit_problem_at(made.fit, 0);
  assert_int_equal(first.row_count, 2);
  assert_true(fabs(tw_fit_row_at(made.fit, first.fastest_row).seconds - 10e-6) < 1e-12);
  assert_string_equal(tw_profile_name(tw_fit_profile(made.fit)), "h100");
  release(&made);
}

static void kernels_that_are_gone_are_skipped_and_counted(void **state) {
  (void)state;
  reading made = start("");
  tw_family family = {0};
  tw_next_family(&family);
  tw_text_printf(&made.text, "kernel 3 forgotten split_k=1\nkernel 4 %s forgotten=1\n",
                 family.seed->name);
  tw_text_printf(&made.text, "kernel 5 %s planes=1000\n", family.seed->name);
  tw_text_printf(&made.text, "problem " PROBLEM " | 1:1=30 3:1=1 4:1=1 5:1=1\n");
  ASSERT_OK(finish(&made, &failure));
  assert_int_equal(tw_fit_count(made.fit).rows, 1);
  assert_int_equal(tw_fit_count(made.fit).skipped, 3);
  release(&made);
  assert_refused("kernel 1 forgotten split_k=1\nproblem " PROBLEM " | 1:1=3", "record them again");
}

static void a_bad_line_is_reported_with_its_number(void **state) {
  (void)state;
  assert_refused("", "there are no timings");
  assert_refused("kernal 3", "line 19: a line starts with kernel or problem");
  assert_refused("kernel 100001 a b", "line 19: a kernel's number is from 1 to 100000");
  assert_refused("kernel 3 a", "line 19: a family and a config must follow");
  assert_refused("problem " PROBLEM, "line 19: a | and timings must follow");
  assert_refused("problem | 1:1=1", "line 19: a problem needs a shape");
  assert_refused("problem 4x4 nn | 1:1=1", "line 19: shape \"4x4\"");
  assert_refused("problem " PROBLEM " | 1=5", "line 19: \"1=5\" is not kernel:split_k=");
  assert_refused("problem " PROBLEM " | 1:1=nan", "is not kernel:split_k=");
  assert_refused("problem " PROBLEM " | 3:1=5", "no line before this one gives kernel 3");
  assert_refused("problem " PROBLEM " | 1:1=0", "a time is from 0.001 to 1e+09");
  assert_refused("tilewright_timings = 2", "line 19: the format is version \"2\"");
  assert_refused("tilewright_timings = 1\nis_cpu = 7", "line 20: is_cpu cannot be");
}

static void a_gpus_timings_and_a_cpus_make_no_fit(void **state) {
  (void)state;
  reading made = start("problem " PROBLEM " | 1:1=30\n");
  add_head(&made.text, "cpu");
  ASSERT_FAILS(finish(&made, &failure), TW_INVALID_ARGUMENT, "fit them apart");
  ASSERT_FAILS(tw_timings_add(made.timings, "kernel 1 a b", 12, &failure), TW_INVALID_ARGUMENT,
               "line 1: timings start with");
  release(&made);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(regret_is_the_first_choices_time_over_the_best),
      cmocka_unit_test(a_later_timing_replaces_an_earlier_one_on_the_same_device),
      cmocka_unit_test(kernels_that_are_gone_are_skipped_and_counted),
      cmocka_unit_test(a_bad_line_is_reported_with_its_number),
      cmocka_unit_test(a_gpus_timings_and_a_cpus_make_no_fit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
