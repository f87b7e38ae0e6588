#include "run_trial.h"

#include "base/error.h"
#include "base/numbers.h"
#include "in_panels.h"
#include "runtime/context.h"
#include "slots/pack.h"

tw_profile prepare_for_trials(const test_device *device) {
  tw_guard_verify(&device->context->guard, TW_VENDOR_FEATURES);
  // Fetching a binary for the disk costs PoCL a second compile.
  device->context->driver.store.directory[0] = '\0';
  return tw_guard_profile(&device->context->guard);
}

tw_status trial_run(const test_device *device, const trial *subject, tw_error *error) {
  tw_kernel kernel;
  TW_TRY(trial_complete(subject, &kernel, error));
  const tw_config *config = &kernel.config;
  const size_t m = config->stage_m;
  const size_t n = config->stage_n;
  const size_t k = config->stage_k;
  const size_t resident = (size_t)kernel.compute_units * config->occupancy * config->teams;
  const size_t shapes[][3] = {
      // Deep enough to go round the ring of buffers twice.
      {3 * m + 5, 2 * n + 3, (2 * config->stages + 1) * k + 1},
      {2 * m - 1, 3 * n - 1, 2 * k - 1},
      {m, n, k},
      {1, 2, 3},
      // More blocks than there are persistent work-groups.
      {(config->persistent ? resident + 2 : 1) * m + 1, 3, 3 * k + 2},
  };
  char pins[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(config, pins);
  matmul_case spec = subject->spec;
  spec.problem.config = pins;
  for (size_t nth = 0; nth < TW_COUNT(shapes); nth++) {
    spec.problem.m = shapes[nth][0];
    spec.problem.n = shapes[nth][1];
    spec.problem.k = shapes[nth][2];
    TW_TRY(run_case(device, &spec, error));
    if (nth == 0 && tw_has_pack(config)) TW_TRY(run_in_panels(device, &spec, 0, NULL, error));
  }
  return TW_OK;
}
