// What a program can ask about configs, profiles and problems with no device.
#include <stdio.h>

#include <tilewright/config.h>
#include <tilewright/profile.h>
#include <tilewright/reference.h>

#include "unit.h"

static void assert_value(const char *config, const char *key, const char *expected) {
  char value[32] = "stale";
  assert_int_equal(tw_config_value(config, key, value, sizeof value), strlen(expected));
  assert_string_equal(value, expected);
}

static void a_config_gives_the_value_of_a_key(void **state) {
  (void)state;
  const char *config = "Planes = 4, swizzle=64, rhs.swizzle=none, padding=2, lhs.tiling=ordered";
  ASSERT_OK(tw_config_check(config, &failure));
  assert_value(config, "planes", "4");
  assert_value(config, "lhs.swizzle", "64");
  assert_value(config, "rhs.swizzle", "none");
  assert_value(config, "padding", "2");
  static const char *const UNSET[] = {"swizzle", "tiling", "rhs.tiling", "lhs.planes", "plains"};
  for (size_t nth = 0; nth < sizeof UNSET / sizeof *UNSET; nth++)
    assert_value(config, UNSET[nth], "");
  assert_int_equal(tw_config_value(config, "lhs.tiling", NULL, 0), strlen("ordered"));
  ASSERT_FAILS(tw_config_check("planes=4,plains=4", &failure), TW_INVALID_CONFIG, "plains");
  assert_value("planes=4,plains=4", "planes", "");
}

static void each_listed_key_takes_its_first_choice(void **state) {
  (void)state;
  size_t nth = 0;
  for (; tw_config_key_name(nth); nth++) {
    char choices[1024], config[1100];
    assert_true(tw_config_key_choices(nth, choices, sizeof choices) > 0 &&
                *tw_config_key_help(nth));
    choices[strcspn(choices, " ,")] = '\0';
    snprintf(config, sizeof config, "lhs.%s=%s", tw_config_key_name(nth), choices);
    assert_int_equal(tw_config_check(config, NULL) == TW_OK, tw_config_key_is_per_operand(nth));
    assert_value(config + strlen("lhs."), tw_config_key_name(nth), choices);
  }
  assert_true(nth >= 33);
  assert_int_equal(tw_config_key_choices(nth, NULL, 0), 0);
}

static void a_portable_profile_keeps_all_but_vendor_paths(void **state) {
  (void)state;
  tw_profile *profile = NULL;
  ASSERT_OK(tw_profile_open("h100", &profile, &failure));
  tw_profile_info info = {0};
  ASSERT_FAILS(tw_profile_get_info(profile, &info, &failure), TW_INVALID_ARGUMENT, "struct_size");
  info.struct_size = sizeof info;
  ASSERT_OK(tw_profile_get_info(profile, &info, &failure));
  assert_true(!info.is_cpu && info.compute_units == 132 && info.plane_dim == 32);
  assert_true(tw_profile_has_feature(profile, "wgmma") && !tw_profile_has_feature(profile, "mfma"));
  tw_profile_make_portable(profile);
  for (size_t nth = 0; tw_feature_at(nth); nth++) {
    assert_true(tw_profile_has_feature(profile, tw_feature_at(nth)) !=
                tw_feature_is_vendor_path(tw_feature_at(nth)));
  }
  char text[2048];
  const size_t length = tw_profile_text(profile, text, sizeof text);
  assert_int_equal(length, strlen(text));
  assert_non_null(strstr(text, "\nfeatures = f64\n"));
  tw_profile_destroy(profile);
}

static void a_buffer_s_size_counts_its_offset_and_gaps(void **state) {
  (void)state;
  tw_problem problem = tw_problem_of(3, 5, 64);
  problem.a = (tw_matrix){.offset = 2, .ld = 70, .dtype = TW_F16};
  problem.b = (tw_matrix){.layout = TW_COL_MAJOR, .dtype = TW_Q4_0};
  const size_t expected[] = {2 * (2 + 2 * 70 + 64), 5 * 36, 4 * 15, 0, 0};
  size_t size = 0;
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_BIAS; role++) {
    ASSERT_OK(tw_problem_buffer_size(&problem, role, &size, &failure));
    assert_int_equal(size, expected[role]);
  }
  problem.k = 65;
  ASSERT_FAILS(tw_problem_buffer_size(&problem, TW_ROLE_C, &size, &failure), TW_INVALID_ARGUMENT,
               "k is 65");
}

static void a_reference_tells_a_right_product_from_a_wrong_one(void **state) {
  (void)state;
  enum { M = 3, N = 4, K = 5 };
  const tw_problem problem = tw_problem_of(M, N, K);
  tw_reference *reference = NULL;
  ASSERT_OK(tw_reference_create(&problem, TW_FILL_RANDOM, 7, &reference, &failure));
  assert_int_equal(tw_reference_problem(reference)->b.ld, N);
  size_t size = 1;
  assert_null(tw_reference_data(reference, TW_ROLE_D, &size));
  assert_int_equal(size, 0);
  const float *a = tw_reference_data(reference, TW_ROLE_A, NULL);
  const float *b = tw_reference_data(reference, TW_ROLE_B, NULL);
  const void *untouched = tw_reference_data(reference, TW_ROLE_C, NULL);
  ASSERT_FAILS(tw_reference_check(reference, untouched, 1, NULL, &failure), TW_WRONG_RESULT, "nan");
  float c[M * N] = {0};
  for (int at = 0; at < M * N; at++) {
    for (int step = 0; step < K; step++) c[at] += a[at / N * K + step] * b[step * N + at % N];
  }
  double relative_error = 1;
  ASSERT_OK(tw_reference_check(reference, c, SIZE_MAX, &relative_error, &failure));
  assert_true(relative_error < 1e-6);
  c[N + 2] += 0.01F;
  ASSERT_FAILS(tw_reference_check(reference, c, SIZE_MAX, NULL, &failure), TW_WRONG_RESULT,
               "row 1, column 2");
  tw_reference_destroy(reference);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_config_gives_the_value_of_a_key),
      cmocka_unit_test(each_listed_key_takes_its_first_choice),
      cmocka_unit_test(a_portable_profile_keeps_all_but_vendor_paths),
      cmocka_unit_test(a_buffer_s_size_counts_its_offset_and_gaps),
      cmocka_unit_test(a_reference_tells_a_right_product_from_a_wrong_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
