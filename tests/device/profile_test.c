#include "select/profile_file.h"

#include <stdio.h>
#include <stdlib.h>

#include "scratch.h"
#include "unit.h"

static const char TYPED[] =
    "\xEF\xBB\xBF# My phone\r\n\r\nTilewright_Profile=1\r\n NAME = Mali G710 \r\nis_cpu = 0\r\n"
    "features = Sub-Groups,, F64 # both\r\ncompute_units\t= 10\r\nclock_mhz = 850\r\n"
    "plane_dim = 16\r\nmax_units = 256\r\nlocal_bytes = 16384\r\nlarge_local_bytes = 32768\r\n"
    "vector_bytes = 16\r\nunit_registers = 64\r\nflops_per_clock = 128\r\n"
    "bandwidth_gb_per_s = 40\r\ncache_kib = 1024";

static void assert_edit_refused(const char *old, const char *new, const char *words) {
  const char *at = strstr(TYPED, old);
  char text[2 * sizeof TYPED];
  snprintf(text, sizeof text, "%.*s%s%s", (int)(at - TYPED), TYPED, new, at + strlen(old));
  tw_profile profile;
  ASSERT_FAILS(tw_profile_parse(text, strlen(text), &profile, &failure), TW_INVALID_ARGUMENT,
               words);
}

static void every_builtin_survives_a_file(void **state) {
  (void)state;
  const char *path = scratch_path("saved.profile");
  size_t count = 0;
  for (const char *name; (name = tw_profile_builtin_name(count)); count++) {
    tw_profile *builtin = NULL;
    tw_profile *read = NULL;
    ASSERT_OK(tw_profile_open(name, &builtin, &failure));
    ASSERT_OK(tw_profile_save(builtin, path, &failure));
    ASSERT_OK(tw_profile_open(path, &read, &failure));
    assert_string_equal(tw_profile_name(read), name);
    assert_memory_equal(read, builtin, sizeof *read);
    tw_profile_destroy(builtin);
    tw_profile_destroy(read);
  }
  assert_int_equal(count, 22);
}

static void a_hand_edited_file_reads_like_a_clean_one(void **state) {
  (void)state;
  const tw_profile expected = {"Mali G710", 0,     TW_FEATURE_F64 | TW_FEATURE_SUB_GROUPS,
                               10,          850,   16,
                               256,         16384, 16384,
                               16,          64,    128,
                               40,          1024};
  tw_profile profile;
  ASSERT_OK(tw_profile_parse(TYPED, strlen(TYPED), &profile, &failure));
  assert_memory_equal(&profile, &expected, sizeof profile);
}

static void a_bad_line_is_reported_with_its_number(void **state) {
  (void)state;
  assert_edit_refused("Profile=1", "Profile=3", "line 3: the format is version \"3\"");
  assert_edit_refused("F64", "f128", "line 6: unknown feature \"f128\"; the features are f64, sub");
  assert_edit_refused("850", "0", "line 8: clock_mhz cannot be \"0\"");
  assert_edit_refused("plane_dim = 16", "plane_dim = 24", "line 9: plane_dim cannot be \"24\"");
  assert_edit_refused("is_cpu = 0", "is_cpu", "line 5: \"is_cpu\" is not key = value");
  assert_edit_refused("is_cpu", "is_gpu", "line 5: unknown key \"is_gpu\"");
  assert_edit_refused("is_cpu", "name", "line 5: name is given twice");
  assert_edit_refused("cache_kib", "#", "needs a line for cache_kib");
  assert_edit_refused("max_units = 256", "max_units = 8", "plane_dim 16 is above max_units 8");
}

static void a_devices_name_cannot_break_the_file(void **state) {
  (void)state;
  tw_profile profile = *tw_profile_builtin("CPU");
  snprintf(profile.name, sizeof profile.name, "GPU #1\nis_cpu = 0\\");
  tw_text text = {0};
  tw_profile_format(&profile, &text);
  ASSERT_OK(tw_profile_parse(text.data, text.length, &profile, &failure));
  assert_string_equal(profile.name, "GPU _1_is_cpu = 0_");
  free(text.data);
}

static void an_unknown_source_lists_the_builtins(void **state) {
  (void)state;
  tw_profile *profile = NULL;
  ASSERT_FAILS(tw_profile_open("h1000", &profile, &failure), TW_INVALID_ARGUMENT,
               "portable-gpu, cpu");
  assert_null(profile);
  assert_int_equal(tw_profile_builtin("portable-gpu")->features & TW_VENDOR_FEATURES, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(every_builtin_survives_a_file),
      cmocka_unit_test(a_hand_edited_file_reads_like_a_clean_one),
      cmocka_unit_test(a_bad_line_is_reported_with_its_number),
      cmocka_unit_test(a_devices_name_cannot_break_the_file),
      cmocka_unit_test(an_unknown_source_lists_the_builtins),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
