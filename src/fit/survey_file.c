// Writes what timings.c reads.
#include <stdlib.h>

#include "base/error.h"
#include "fit/survey.h"
#include "select/profile_file.h"

static tw_status write_device(const tw_profile *profile, FILE *file, tw_error *error) {
  tw_profile facts = *profile;
  memset(facts.costs, 0, sizeof facts.costs);
  tw_text text = {0};
  tw_profile_format(&facts, &text);
  if (!text.failed)
    (void)fprintf(file, "%s = %s\n%s", TW_TIMINGS_FORMAT, TW_TIMINGS_VERSION, text.data);
  free(text.data);
  return text.failed ? TW_NO_MEMORY(error) : TW_OK;
}

// 0 if it has none.
static uint32_t number_in(const tw_timings *earlier, const tw_recorded_kernel *kernel) {
  for (uint32_t number = 1; number <= earlier->highest_number; number++) {
    const uint32_t place = earlier->numbered[number];
    if (place && tw_same_kernel(&earlier->kernels[place - 1], kernel)) return number;
  }
  return 0;
}

tw_status tw_survey_write_head(tw_survey *survey, const tw_timings *earlier, const bool *is_built,
                               FILE *file, tw_error *error) {
  if (earlier->highest_number + survey->kernel_count > TW_MAX_KERNEL_NUMBER) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "kernels are numbered up to %d; record to a new file", TW_MAX_KERNEL_NUMBER);
  }
  if (earlier->profile_count) (void)fputc('\n', file);
  TW_TRY(write_device(&survey->profile, file, error));
  uint32_t highest = earlier->highest_number;
  for (size_t problem = 0; problem < survey->entry_count; problem++) {
    const tw_surveyed_problem *told = &survey->entries[problem].told;
    for (size_t nth = 0; nth < told->trial_count; nth++) {
      tw_surveyed_kernel *kernel = &survey->kernels[told->trials[nth].kernel];
      if (kernel->number || !is_built[told->trials[nth].program]) continue;
      kernel->number = number_in(earlier, &kernel->recorded);
      if (kernel->number) continue;
      kernel->number = ++highest;
      char config[TW_CONFIG_TEXT_CAPACITY];
      tw_config_format(&kernel->recorded.config, config);
      (void)fprintf(file, "kernel %u %s %s\n", highest, kernel->recorded.family.seed->name, config);
    }
  }
  return TW_OK;
}

void tw_survey_write_problem(const tw_survey *survey, size_t problem, const double *seconds,
                             FILE *file) {
  const tw_surveyed_problem *told = &survey->entries[problem].told;
  size_t written = 0;
  for (size_t nth = 0; nth < told->trial_count; nth++) {
    if (seconds[nth] <= 0) continue;
    if (!written++) (void)fprintf(file, "problem %s |", told->label);
    const tw_trial *trial = &told->trials[nth];
    const double microseconds = 1e6 * seconds[nth];
    (void)fprintf(file, microseconds < 1000 ? " %u:%u=%.4g" : " %u:%u=%.0f",
                  survey->kernels[trial->kernel].number, trial->split_k, microseconds);
  }
  if (written) (void)fputc('\n', file);
}
