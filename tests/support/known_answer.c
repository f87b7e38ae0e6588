#include "known_answer.h"

#include <math.h>
#include <stdlib.h>

#include <tilewright/recipe.h>

#include "base/error.h"
#include "base/numbers.h"
#include "reference.h"

host_case blank_case(tw_problem problem) {
  host_case host;
  host_case_create(&(matmul_case){problem, .data = DATA_NONE, .pitch = PITCH_ALIGNED}, &host);
  return host;
}

void fill_case(host_case *host, tw_role role, double value) {
  const case_array *array = &host->arrays[role];
  for (size_t at = 0; at < array->rows * array->cols; at++)
    host_case_set(host, role, 0, at / array->cols, at % array->cols, value);
}

static tw_status compare(const host_case *host, const uint8_t *output, known_answer answer,
                         const void *user, double tolerance, tw_error *error) {
  const tw_problem *problem = &host->spec.problem;
  for (size_t row = 0; row < problem->m; row++) {
    for (size_t col = 0; col < problem->n; col++) {
      const double got = host_case_get(host, host->output, output, 0, row, col);
      const double right = answer(user, row, col);
      if (got == right || (isnan(got) && isnan(right))) continue;
      if (isfinite(right) && fabs(got - right) <= tolerance * fabs(right)) continue;
      return TW_FAIL(error, TW_WRONG_RESULT,
                     "(%zu, %zu) of %zux%zux%zu is %.10g, not %.10g, with %s", row, col, problem->m,
                     problem->n, problem->k, got, right,
                     problem->config ? problem->config : "no pins");
    }
  }
  return reference_verify_guards(host, output, error);
}

tw_status expect_output(const device_case *run, known_answer answer, const void *user,
                        double tolerance, tw_error *error) {
  uint8_t *output = test_allocate(run->host->arrays[run->host->output].size);
  tw_status status = device_case_read_output(run, output, error);
  if (status == TW_OK) status = compare(run->host, output, answer, user, tolerance, error);
  free(output);
  return status;
}

tw_status expect_answers(const test_device *device, const host_case *host, known_answer answer,
                         const void *user, double tolerance, tw_error *error) {
  device_case run;
  TW_TRY(device_case_create(device, host, &run, error));
  const unsigned warnings = device->warnings;
  tw_status status = tw_matmul(device->context, device->queue, &run.problem, 0, NULL, NULL, error);
  if (status == TW_OK) status = expect_output(&run, answer, user, tolerance, error);
  device_case_release(&run);
  if (status != TW_OK || device->warnings == warnings) return status;
  return TW_FAIL(error, TW_COMPILE_FAILED, "right, but only after the warning above");
}

static double same_answer(const void *user, size_t row, size_t col) {
  (void)row, (void)col;
  return *(const double *)user;
}

tw_status expect_everywhere(const test_device *device, const host_case *host, double answer,
                            double tolerance, tw_error *error) {
  return expect_answers(device, host, same_answer, &answer, tolerance, error);
}

static bool has_wgmma(const test_device *device) {
  tw_problem problem = tw_problem_of(64, 64, 64);
  problem.dtype = TW_F16;
  problem.config = "tile=wgmma,emulate=off";
  tw_profile *profile = NULL;
  tw_recipe *recipe = NULL;
  const bool has = tw_profile_probe(device->id, &profile, NULL) == TW_OK &&
                   tw_recipe_create(&problem, profile, &recipe, NULL) == TW_OK;
  tw_recipe_destroy(recipe);
  tw_profile_destroy(profile);
  return has;
}

#define SMALL ",planes=1,stage_m=16,stage_n=16,stage_k=32,pipeline=simple,split_k=0"

const char *tile_config(const test_device *device, size_t nth) {
  static const char *const CONFIGS[] = {"tile=wgmma",      "tile=mma" SMALL,  "tile=wmma" SMALL,
                                        "tile=mfma" SMALL, "tile=dpas" SMALL, "tile=register",
                                        "tile=vecmat"};
  nth += !has_wgmma(device);
  return nth < TW_COUNT(CONFIGS) ? CONFIGS[nth] : NULL;
}
