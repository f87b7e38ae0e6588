// The files in stored/ are as version 0.1.0 wrote them, and as users have them. Never edit them.
#include <stdlib.h>

#include "base/lines.h"
#include "base/numbers.h"
#include "cache/tuning.h"
#include "problem/problem.h"
#include "scratch.h"
#include "select/select.h"
#include "unit.h"

#define STORED "tests/cache/stored/"
#define BY_COLUMN(type) .b = {.layout = TW_COL_MAJOR, .dtype = (type)}

enum { FIRST_ENTRY_LINE = 3, CONFIG_FIELD = 5 };

// In the order of the tuning file's lines.
static const struct {
  const char *profile;
  tw_problem problem;
} ENTRIES[] = {
    {STORED "cpu.profile", {.m = 40, .n = 48, .k = 32}},
    {STORED "cpu.profile", {.m = 1, .n = 256, .k = 256, BY_COLUMN(TW_Q4_0)}},
    {STORED "cpu.profile",
     {.m = 24,
      .n = 24,
      .k = 64,
      .dtype = TW_F16,
      .batch_rank = 1,
      .batch = {12},
      .c.batch_strides = {576},
      .config = "pipeline=simple"}},
    {STORED "h100.profile", {.m = 4096, .n = 4096, .k = 4096, .dtype = TW_F16}},
    {STORED "h100.profile", {.m = 1000, .n = 1000, .k = 1000}},
    {STORED "h100.profile",
     {.m = 2048, .n = 2048, .k = 2048, .precision = TW_PRECISION_TF32, BY_COLUMN(TW_F32)}},
    {STORED "h100.profile", {.m = 16, .n = 14336, .k = 4096, .dtype = TW_F16, BY_COLUMN(TW_Q4_K)}},
    {STORED "h100.profile", {.m = 512, .n = 512, .k = 8192, .dtype = TW_I8, BY_COLUMN(TW_I8)}},
    {STORED "h100.profile", {.m = 1, .n = 4096, .k = 4096, .dtype = TW_BF16, BY_COLUMN(TW_BF16)}},
};

static void refuse(void *user, const char *message) {
  (void)user;
  fail_msg("%s", message);
}

// Every part of `old` is also one of `fresh`, which may have more.
static void assert_keeps(tw_slice old, const char *fresh, char separator) {
  for (bool more = true; more;) {
    tw_slice wanted;
    more = tw_slice_split(&old, separator, &wanted);
    tw_slice rest = tw_slice_of(fresh);
    tw_slice part = {"", 0};
    while (part.length != wanted.length || memcmp(part.data, wanted.data, part.length) != 0) {
      if (rest.length == 0) fail_msg("%.*s is not in %s", TW_SLICE_ARGUMENTS(wanted), fresh);
      tw_slice_split(&rest, separator, &part);
    }
  }
}

static void a_stored_profile_keeps_every_value(void **state) {
  (void)state;
  const char *const paths[] = {STORED "cpu.profile", STORED "h100.profile"};
  for (size_t nth = 0; nth < TW_COUNT(paths); nth++) {
    tw_profile *profile = NULL;
    ASSERT_OK(tw_profile_open(paths[nth], &profile, &failure));
    ASSERT_OK(tw_profile_save(profile, scratch_path("again"), &failure));
    const tw_text stored = scratch_read(paths[nth]);
    const tw_text again = scratch_read(scratch_path("again"));
    assert_keeps(tw_slice_trim(tw_slice_of(stored.data)), again.data, '\n');
    free(stored.data);
    free(again.data);
    tw_profile_destroy(profile);
  }
}

static tw_slice config_on_line(const char *text, size_t number) {
  tw_slice rest = tw_slice_of(text);
  tw_slice line = {0};
  for (size_t nth = 0; nth < number; nth++) tw_slice_split(&rest, '\n', &line);
  tw_slice field = {0};
  for (size_t nth = 0; nth <= CONFIG_FIELD; nth++) tw_slice_split(&line, '|', &field);
  return field;
}

static void a_stored_entry_gives_the_config_that_it_names(void **state) {
  (void)state;
  const tw_text file = scratch_read(STORED "tuning.txt");
  for (size_t nth = 0; nth < TW_COUNT(ENTRIES); nth++) {
    tw_profile *profile = NULL;
    tw_tuning tuning;
    ASSERT_OK(tw_profile_open(ENTRIES[nth].profile, &profile, &failure));
    ASSERT_OK(tw_tuning_load(STORED "tuning.txt", profile->name, refuse, NULL, &tuning, &failure));
    tw_problem problem = ENTRIES[nth].problem;
    problem.struct_size = sizeof problem;
    ASSERT_OK(tw_problem_resolve(&problem, &problem, &failure));
    const tw_workload workload = tw_workload_of(&problem);
    tw_pins pins;
    tw_pins tuned;
    ASSERT_OK(tw_config_parse(problem.config, &pins, &failure));
    assert_int_equal(tw_tuning_find(&tuning, &workload, &pins, &tuned), FIRST_ENTRY_LINE + nth);
    const tw_request request = {&workload, profile, &tuned, .workspace_limit = TW_POOL_BYTES};
    tw_ranking ranking;
    ASSERT_OK(tw_select(&request, &ranking, &failure));
    char config[TW_CONFIG_TEXT_CAPACITY];
    tw_config_format(&ranking.candidates[0].config, config);
    assert_keeps(config_on_line(file.data, FIRST_ENTRY_LINE + nth), config, ',');
    tw_tuning_release(&tuning);
    tw_profile_destroy(profile);
  }
  free(file.data);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_stored_profile_keeps_every_value),
      cmocka_unit_test(a_stored_entry_gives_the_config_that_it_names),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
