#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "select/cost_lines.h"
#include "select/profile_file.h"
#include "unit.h"

static tw_family first_family(void) {
  tw_family family = {0};
  tw_next_family(&family);
  return family;
}

// A plain profile of 15 lines, in this version, and then `prefix`, `name` and `rest`.
static tw_status parse_with(char version, const char *prefix, const char *name, const char *rest,
                            tw_profile *profile, tw_error *error) {
  tw_text text = {0};
  tw_profile_format(tw_profile_builtin("h100"), &text);
  assert_memory_equal(text.data, "tilewright_profile = 1\n", 23);
  *strchr(text.data, '1') = version;
  tw_text_printf(&text, "%s%s%s", prefix, name, rest);
  const tw_status status = tw_profile_parse(text.data, text.length, profile, error);
  free(text.data);
  return status;
}

static void assert_refused(const char *prefix, const char *name, const char *rest,
                           const char *words) {
  tw_profile profile;
  ASSERT_FAILS(parse_with('2', prefix, name, rest, &profile, &failure), TW_INVALID_ARGUMENT, words);
}

static void every_family_has_room_and_a_name_of_its_own(void **state) {
  (void)state;
  size_t count = 0;
  for (tw_family family = {0}; tw_next_family(&family); count++) {
    assert_in_range(family.first_cost + TW_FAMILY_COSTS, TW_TERM_COUNT, TW_MAX_COSTS);
    assert_non_null(family.seed->name);
    tw_family found;
    assert_true(tw_find_family(tw_slice_of(family.seed->name), &found));
    if (found.first_cost != family.first_cost) fail_msg("two families are %s", family.seed->name);
    // Terms and families share the build's TW_FITTED_ names.
    for (size_t term = 0; term < TW_TERM_COUNT; term++)
      assert_string_not_equal(tw_terms[term].name, family.seed->name);
    for (size_t nth = 0; nth < TW_FAMILY_COSTS; nth++) assert_true(family.seed->costs[nth] > 0);
  }
  assert_true(count > 20);
}

static void costs_survive_a_file_exactly(void **state) {
  (void)state;
  size_t count = 0;
  for (tw_family family = {0}; tw_next_family(&family);)
    count = family.first_cost + TW_FAMILY_COSTS;
  tw_profile profile = *tw_profile_builtin("h100");
  uint64_t random = 1;
  for (size_t nth = 0; nth < count; nth++)
    profile.costs[nth] = (float)(tw_random_real(&random, 1, 2) * (nth % 2 ? 1e-9 : 1e7));
  tw_text text = {0};
  tw_profile_format(&profile, &text);
  assert_memory_equal(text.data, "tilewright_profile = 2\n", 23);
  tw_profile read;
  ASSERT_OK(tw_profile_parse(text.data, text.length, &read, &failure));
  assert_memory_equal(&read, &profile, sizeof read);
  free(text.data);
}

static void a_cost_that_is_left_out_is_the_built_in_one(void **state) {
  (void)state;
  tw_profile profile;
  ASSERT_OK(
      parse_with('2', " COST.", tw_terms[0].name, "=.25E+1 # by hand\r\n", &profile, &failure));
  assert_true(tw_cost_of(&profile, 0) == 2.5);
  assert_true(tw_cost_of(&profile, 1) == tw_terms[1].built_in);
}

static void a_bad_cost_is_reported_with_its_line(void **state) {
  (void)state;
  const char *term = tw_terms[0].name;
  const char *family = first_family().seed->name;
  assert_refused("cost.", "nothing", " = 1", "has no \"cost.nothing\"");
  assert_refused("family.", term, " = 1, 1, 1, 1, 1", "line 16: the cost model");
  const char *const bad[] = {"=0", "=-1", "=", "=nan", "=inf", "=1e13", "=1e999", "=1e", "=1 2"};
  for (size_t nth = 0; nth < sizeof bad / sizeof *bad; nth++)
    assert_refused("cost.", term, bad[nth], "a cost is a positive number");
  assert_refused("cost.", term, " = 1,5", "takes 1 number");
  assert_refused("family.", family, " = 1, 1", "numbers, between commas");
  char twice[128];
  snprintf(twice, sizeof twice, " = 1\ncost.%s = 2", term);
  assert_refused("cost.", term, twice, "is given twice");
  tw_profile profile;
  ASSERT_FAILS(parse_with('1', "cost.", term, " = 1", &profile, &failure), TW_INVALID_ARGUMENT,
               "needs tilewright_profile = 2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_family_has_room_and_a_name_of_its_own),
      cmocka_unit_test(costs_survive_a_file_exactly),
      cmocka_unit_test(a_cost_that_is_left_out_is_the_built_in_one),
      cmocka_unit_test(a_bad_cost_is_reported_with_its_line),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
