// Tuning changes speed only, whatever the tuning file says.
#include <stdlib.h>

#include "base/numbers.h"
#include "known_answer.h"
#include "scratch.h"
#include "unit.h"

typedef struct tuned_device {
  test_device device;
  const char *path;
  unsigned lines_about_the_file;
} tuned_device;

static void count_lines(void *user, tw_log_level level, const char *message) {
  (void)level;
  tuned_device *tuned = user;
  tuned->lines_about_the_file += strstr(message, tuned->path) != NULL;
}

// With one entry, for 1 x 512 x 512 in the layout nt.
static void open_tuned(tuned_device *tuned, const char *types, const char *config) {
  *tuned = (tuned_device){.path = scratch_path("tuning.txt")};
  ASSERT_OK(test_device_open(&tuned->device, NULL, &failure));
  tw_profile *profile = NULL;
  ASSERT_OK(tw_profile_probe(tuned->device.id, &profile, &failure));
  tw_text file = {0};
  tw_text_printf(&file, "tilewright_tuning = 1\n%s | %s | ntn | 16 | 1x512x512 | %s\n",
                 tw_profile_name(profile), types, config);
  scratch_write(tuned->path, file.data, file.length);
  free(file.data);
  tw_profile_destroy(profile);
  test_device_close(&tuned->device);
  const tw_context_options options = {sizeof options, .tuning_file = tuned->path,
                                      .no_disk_cache = true, .log = count_lines, .log_user = tuned};
  ASSERT_OK(test_device_open(&tuned->device, &options, &failure));
}

static host_case row_of_ones(tw_problem problem) {
  problem.m = 1;
  problem.n = problem.k = 512;
  problem.alpha = 1;
  problem.b.layout = TW_COL_MAJOR;
  problem.c.dtype = TW_F32;
  host_case host = blank_case(problem);
  fill_case(&host, TW_ROLE_A, 1);
  fill_case(&host, TW_ROLE_B, 1);
  fill_case(&host, TW_ROLE_B_SCALES, 1);
  return host;
}

// The entry suits a problem in which only B is scaled, and is found for this one too.
static void assert_scaled_a_is_not_rounded(tw_dtype a, tw_dtype b, const char *types,
                                           const char *config) {
  static const double SCALES[] = {0.0005, 0.3, 1000, 1e-10, 1e10};
  tuned_device tuned;
  open_tuned(&tuned, types, config);
  host_case host = row_of_ones((tw_problem){.a.dtype = a,
                                            .b.dtype = b,
                                            .a_scaling.scales.dtype = TW_F32,
                                            .b_scaling.scales.dtype = TW_F32});
  for (size_t nth = 0; nth < TW_COUNT(SCALES); nth++) {
    fill_case(&host, TW_ROLE_A_SCALES, SCALES[nth]);
    ASSERT_OK(expect_everywhere(&tuned.device, &host, 512 * SCALES[nth], 1e-5, &failure));
  }
  host_case_release(&host);
  test_device_close(&tuned.device);
}

static void an_entry_does_not_round_scaled_fp8(void **state) {
  (void)state;
  assert_scaled_a_is_not_rounded(TW_E4M3, TW_E4M3, "e4m3,e4m3,f32,scaled",
                                 "tile=vecmat,lhs.stage_dtype=e4m3");
}

static void an_entry_does_not_round_scaled_f16(void **state) {
  (void)state;
  assert_scaled_a_is_not_rounded(TW_F16, TW_I8, "f16,i8,f32,scaled",
                                 "tile=vecmat,lhs.stage_dtype=f16");
}

#define ROUNDS_TO_F16 "tile=vecmat,lhs.loader=sync-full-cyclic,lhs.stage_dtype=f16"

static void an_entry_that_rounds_is_passed_over_but_a_pin_rounds(void **state) {
  (void)state;
  tuned_device tuned;
  open_tuned(&tuned, "f32,f32,f32", ROUNDS_TO_F16);
  host_case host = row_of_ones((tw_problem){0});
  fill_case(&host, TW_ROLE_A, 1 + 0x1p-12);
  ASSERT_OK(expect_everywhere(&tuned.device, &host, 512.125, 0, &failure));
  assert_true(tuned.lines_about_the_file >= 1);
  host.spec.problem.config = ROUNDS_TO_F16;
  ASSERT_OK(expect_everywhere(&tuned.device, &host, 512, 0, &failure));
  host_case_release(&host);
  test_device_close(&tuned.device);
}

static void an_entry_whose_narrow_stage_loses_nothing_is_followed(void **state) {
  (void)state;
  tuned_device tuned;
  open_tuned(&tuned, "f16,f16,f32", ROUNDS_TO_F16 ",schedule=banded,band=5");
  host_case host = row_of_ones((tw_problem){.dtype = TW_F16});
  tw_plan *plan = NULL;
  ASSERT_OK(tw_plan_create(tuned.device.context, &host.spec.problem, &plan, &failure));
  assert_non_null(strstr(tw_plan_config(plan), ",band=5,"));
  tw_plan_destroy(plan);
  ASSERT_OK(expect_everywhere(&tuned.device, &host, 512, 0, &failure));
  host_case_release(&host);
  test_device_close(&tuned.device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(an_entry_does_not_round_scaled_fp8),
      SCRATCH_TEST(an_entry_does_not_round_scaled_f16),
      SCRATCH_TEST(an_entry_that_rounds_is_passed_over_but_a_pin_rounds),
      SCRATCH_TEST(an_entry_whose_narrow_stage_loses_nothing_is_followed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
