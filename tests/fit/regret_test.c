// Among the configs that profiles/*.timings record, the built-in model picks one near the fastest.

#include "common/numbers.h"
#include "fit/score.h"
#include "fit/timings_file.h"
#include "platform/files.h"
#include "unit.h"

typedef struct limits {
  const char *path;
  size_t least_choices;
  double mean_regret, tenth_regret;
} limits;

static const limits LIMITS[] = {
    {"profiles/cpu.timings", 150, 1.07, 1.2},
    {"profiles/h100.timings", 600, 1.035, 1.11},
};
static const double MOST_SKIPPED = 0.03;

static void hold_to(const limits *own) {
  tw_timings *timings = NULL;
  tw_fit *fit = NULL;
  score scored;
  ASSERT_OK(tw_timings_create(read_suite_line, &timings, &failure));
  ASSERT_OK(add_timings_file(timings, own->path, &failure));
  ASSERT_OK(tw_fit_create(timings, &fit, &failure));
  ASSERT_OK(score_fit(fit, (selection){TW_FIT_BEFORE}, &scored, &failure));
  const tw_fit_counts counts = tw_fit_count(fit);
  tw_fit_destroy(fit);
  tw_timings_destroy(timings);
  print_message("%s: %zu choices, regret %.3f and %.3f; %zu timings, and %zu skipped\n", own->path,
                scored.choices, scored.mean_regret, scored.tenth_regret, counts.rows,
                counts.skipped);
  assert_true((double)counts.skipped <= MOST_SKIPPED * (double)(counts.rows + counts.skipped));
  assert_true(scored.choices >= own->least_choices);
  assert_true(scored.mean_regret <= own->mean_regret);
  assert_true(scored.tenth_regret <= own->tenth_regret);
}

static void hold_if_timings(void *count, const char *name, const tw_file_facts *facts) {
  (void)facts;
  const char *suffix = strrchr(name, '.');
  if (!suffix || strcmp(suffix, ".timings") != 0) return;
  size_t row = 0;
  while (row < COUNT(LIMITS) && strcmp(strchr(LIMITS[row].path, '/') + 1, name) != 0) row++;
  if (row < COUNT(LIMITS)) {
    hold_to(&LIMITS[row]);
  } else {
    fail_msg("%s needs a row of limits", name);
  }
  ++*(size_t *)count;
}

static void every_recording_is_within_its_limits(void **state) {
  (void)state;
  size_t count = 0;
  assert_int_equal(tw_list_folder("profiles", hold_if_timings, &count), 0);
  assert_int_equal(count, COUNT(LIMITS));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_recording_is_within_its_limits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
