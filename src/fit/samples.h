// The timings that today's library can estimate, with their kernels derived once.
#ifndef TW_FIT_SAMPLES_H
#define TW_FIT_SAMPLES_H

#include "fit/timings.h"
#include "slots/kernel.h"

typedef struct tw_sample {
  tw_kernel kernel;
  tw_family family;
  double seconds;
  double estimates[TW_FIT_STAGES];
} tw_sample;

// One problem on one profile, from however many recordings.
typedef struct tw_sample_group {
  const tw_recorded_problem *problem;
  tw_sample *samples;
  size_t count;
  const tw_sample *fastest;
  bool is_held_out;
} tw_sample_group;

struct tw_fit {
  const tw_timings *timings;
  tw_profile *profiles;  // the timings', with the costs that are being tried
  tw_profile device;     // with the costs that were fitted
  tw_sample *samples;
  tw_sample_group *groups;
  size_t sample_count, group_count, skipped_count, fitted_count;
};

// In seconds, with the costs of the group's profile.
double tw_estimate_sample(const tw_fit *fit, const tw_sample_group *group, tw_sample *sample);
void tw_keep_estimates(tw_fit *fit, tw_fit_stage stage);

#endif
