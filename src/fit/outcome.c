// What a fit has come to, as plain data.
#include <string.h>

#include "base/paths.h"
#include "fit/samples.h"
#include "runtime/fitted_costs.h"

tw_fit_counts tw_fit_count(const tw_fit *fit) {
  return (tw_fit_counts){fit->group_count, fit->sample_count, fit->skipped_count,
                         fit->fitted_count};
}

tw_fit_problem tw_fit_problem_at(const tw_fit *fit, size_t nth) {
  const tw_sample_group *group = &fit->groups[nth];
  const tw_profile *profile = &fit->profiles[group->problem->profile];
  return (tw_fit_problem){.label = group->problem->label,
                          .device = profile->name,
                          .is_portable = !(profile->features & TW_VENDOR_FEATURES) &&
                                         fit->device.features & TW_VENDOR_FEATURES,
                          .is_held_out = group->is_held_out,
                          .first_row = (size_t)(group->samples - fit->samples),
                          .row_count = group->count,
                          .fastest_row = (size_t)(group->fastest - fit->samples)};
}

tw_fit_row tw_fit_row_at(const tw_fit *fit, size_t nth) {
  const tw_sample *sample = &fit->samples[nth];
  return (tw_fit_row){sample->family.seed->name, sample->seconds, sample->estimates};
}

char *tw_fit_config_at(const tw_fit *fit, size_t nth) {
  char text[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(&fit->samples[nth].kernel.config, text);
  return strdup(text);
}

const tw_profile *tw_fit_profile(const tw_fit *fit) { return &fit->device; }

tw_status tw_fit_own_path(const tw_fit *fit, char path[TW_PATH_BYTES], tw_error *error) {
  return tw_own_profile_locate(&fit->device, path, error);
}

tw_status tw_fit_save_as_own(const tw_fit *fit, const char *path, tw_error *error) {
  const tw_status status = tw_path_make_parents(path, error);
  return status == TW_OK ? tw_profile_save(&fit->device, path, error) : status;
}
