// The default choice on a device with 16 KiB of local memory and 64 units in a work-group.
#include <stdlib.h>

#include "base/numbers.h"
#include "harness.h"
#include "oclgrind.h"
#include "platform/system.h"
#include "run_trial.h"
#include "sampling.h"
#include "unit.h"

static const tw_problem TYPES[] = {
    {.dtype = TW_F32},  {.dtype = TW_F64},
    {.dtype = TW_F16},  {.dtype = TW_BF16},
    {.dtype = TW_I8},   {.dtype = TW_E4M3},
    {.dtype = TW_E5M2}, {.dtype = TW_F16, .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q4_0}},
};

// Square, one row, a few rows, one column, deep, and many small matrices: m, n, k and the batch.
static const uint32_t KINDS[][4] = {{4096, 4096, 4096, 1}, {1, 4096, 4096, 1}, {16, 4096, 4096, 1},
                                    {4096, 1, 4096, 1},    {64, 64, 65536, 1}, {8, 8, 32, 10000}};

// A simulator cannot run problems of real size, so their kernels run on a corner of them.
static void choose_for(const tw_profile *profile, matmul_case *spec, const uint32_t kind[4],
                       char config[TW_CONFIG_TEXT_CAPACITY]) {
  const trial subject = {profile, *spec, ""};
  tw_workload workload = trial_workload(&subject);
  workload.m = kind[0];
  workload.n = kind[1];
  workload.k = kind[2];
  workload.batches = kind[3];
  const tw_pins none = {0};
  const tw_request request = {&workload, profile, &none, .workspace_limit = TW_POOL_BYTES};
  tw_ranking ranking;
  ASSERT_OK(tw_select(&request, &ranking, &failure));
  tw_config_format(&ranking.candidates[0].config, config);
  spec->problem.config = config;
  spec->problem.m = TW_MIN(kind[0], 9);
  spec->problem.n = TW_MIN(kind[1], 11);
  spec->problem.k = 32;
  spec->problem.batch_rank = 1;
  spec->problem.batch[0] = TW_MIN(kind[3], 3);
}

static void the_default_works_for_every_type_and_kind_of_shape(void **state) {
  const tw_profile profile = prepare_for_trials(*state);
  assert_int_equal(profile.local_bytes, 16384);
  assert_int_equal(profile.max_units, 64);
  for (size_t type = 0; type < TW_COUNT(TYPES); type++) {
    for (size_t kind = 0; kind < TW_COUNT(KINDS); kind++) {
      if (!is_sampled(type + kind, TW_COUNT(TYPES))) continue;
      matmul_case spec = {TYPES[type], .pitch = PITCH_ALIGNED, .tight = true};
      spec.problem.alpha = 1;
      spec.problem.b.layout |= type % 2;
      char config[TW_CONFIG_TEXT_CAPACITY];
      choose_for(&profile, &spec, KINDS[kind], config);
      tw_error error;
      const tw_status result = run_case(*state, &spec, &error);
      if (oclgrind_check(&error) != TW_OK || result != TW_OK)
        fail_msg("%s\n%s", config, error.message);
    }
  }
}

int main(int count, char **words) {
  (void)count;
  tw_environment_set("OCLGRIND_LOCAL_MEM_SIZE", "16384");
  tw_environment_set("OCLGRIND_MAX_WGSIZE", "64");
  oclgrind_enter(words);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_default_works_for_every_type_and_kind_of_shape),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
