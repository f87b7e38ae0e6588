#include "runtime/fitted_costs.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/paths.h"
#include "fixture.h"
#include "platform/files.h"
#include "platform/system.h"
#include "runtime/context.h"

static tw_driver driver_with(tw_context_options options) {
  test_device device;
  const bool no_tuning_file = options.no_tuning_file;
  options = logging(options);
  options.no_tuning_file = no_tuning_file;
  ASSERT_OK(test_device_open(&device, &options, &failure));
  const tw_driver driver = device.context->driver;
  test_device_close(&device);
  return driver;
}

static float first_cost_with(tw_context_options options) {
  return driver_with(options).profile.costs[0];
}

// Its facts are wrong, but for the name.
static const char *save_fitted(const char *path, const char *name, float first_cost) {
  tw_profile fitted = *tw_profile_builtin("mali");
  snprintf(fitted.name, sizeof fitted.name, "%s", name);
  fitted.costs[0] = first_cost;
  ASSERT_OK(tw_path_make_parents(path, &failure));
  ASSERT_OK(tw_profile_save(&fitted, path, &failure));
  return path;
}

static tw_driver start_afresh(void) {
  tw_environment_set("XDG_CONFIG_HOME", scratch_path("config"));
  tw_environment_set("TILEWRIGHT_PROFILE", NULL);
  return driver_with((tw_context_options){0});
}

static void the_option_comes_before_the_variable_and_that_before_the_users_own(void **state) {
  (void)state;
  const tw_profile device = start_afresh().profile;
  assert_true(device.costs[0] == 0);
  char own[TW_PATH_BYTES];
  ASSERT_OK(tw_own_profile_locate(&device, own, &failure));
  save_fitted(own, device.name, 1);
  assert_true(first_cost_with((tw_context_options){0}) == 1);
  assert_true(first_cost_with((tw_context_options){.no_tuning_file = true}) == 0);
  tw_environment_set("TILEWRIGHT_PROFILE", save_fitted(scratch_path("variable"), device.name, 2));
  assert_true(first_cost_with((tw_context_options){.no_tuning_file = true}) == 2);
  const char *named = save_fitted(scratch_path("named"), device.name, 3);
  assert_true(first_cost_with((tw_context_options){.profile_file = named}) == 3);
  assert_true(first_cost_with((tw_context_options){.profile_file = ""}) == 0);
}

static void only_the_costs_are_taken_and_the_cache_key_stays(void **state) {
  (void)state;
  tw_driver plain = start_afresh();
  const tw_driver fitted = driver_with((tw_context_options){
      .profile_file = save_fitted(scratch_path("named"), plain.profile.name, 3)});
  plain.profile.costs[0] = 3;
  assert_memory_equal(&fitted.profile, &plain.profile, sizeof plain.profile);
  assert_true(tw_key_equal(fitted.key, plain.key));
}

static void assert_passed_over(const char *path, const char *words) {
  assert_true(first_cost_with((tw_context_options){.profile_file = path}) == 0);
  assert_true(logged(words));
}

static void a_file_that_does_not_serve_is_logged(void **state) {
  (void)state;
  const tw_profile device = start_afresh().profile;
  const char *path = scratch_path("named");
  assert_passed_over(path, "No such file");
  assert_passed_over(save_fitted(path, "Another", 3), "it is for Another");
  assert_passed_over(save_fitted(path, device.name, 0), "has no costs");
  scratch_write(path, "nonsense", 8);
  assert_passed_over(path, "line 1: \"nonsense\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(the_option_comes_before_the_variable_and_that_before_the_users_own),
      SCRATCH_TEST(only_the_costs_are_taken_and_the_cache_key_stays),
      SCRATCH_TEST(a_file_that_does_not_serve_is_logged),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
