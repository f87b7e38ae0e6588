#include "fit/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/random.h"
#include "select/cost.h"
#include "select/select.h"

enum { HELD_OUT_ONE_IN = 5 };

typedef struct keyed_row {
  const tw_recorded_problem *problem;
  const tw_recorded_kernel *kernel;
  const tw_timing *timing;
} keyed_row;

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

static int by_problem(const keyed_row *left, const keyed_row *right) {
  const int order = ORDER(left->problem->profile, right->problem->profile);
  return order ? order
               : memcmp(&left->problem->workload, &right->problem->workload, sizeof(tw_workload));
}

static int by_trial(const keyed_row *left, const keyed_row *right) {
  int order = by_problem(left, right);
  if (!order) order = ORDER(left->kernel->family.first_cost, right->kernel->family.first_cost);
  if (!order) order = memcmp(&left->kernel->config, &right->kernel->config, sizeof(tw_config));
  return order ? order : ORDER(left->timing->split_k, right->timing->split_k);
}

static int by_trial_and_age(const void *left_row, const void *right_row) {
  const keyed_row *left = left_row;
  const keyed_row *right = right_row;
  const int order = by_trial(left, right);
  return order ? order : ORDER(left->timing, right->timing);
}

// By its shape, so that a problem stays on its side as recordings are added.
static bool is_held_out(const tw_workload *workload) {
  uint64_t state = (uint64_t)workload->m << 40 ^ (uint64_t)workload->n << 20 ^ workload->k;
  return tw_random(&state) % HELD_OUT_ONE_IN == 0;
}

double tw_estimate_sample(const tw_fit *fit, const tw_sample_group *group, tw_sample *sample) {
  const tw_profile *profile = &fit->profiles[group->problem->profile];
  return tw_estimate(&group->problem->workload, profile, tw_pool_bytes(profile), &sample->family,
                     &sample->kernel, false);
}

void tw_keep_estimates(tw_fit *fit, tw_fit_stage stage) {
  for (const tw_sample_group *group = fit->groups; group < fit->groups + fit->group_count;
       group++) {
    for (tw_sample *sample = group->samples; sample < group->samples + group->count; sample++) {
      const double estimate = tw_estimate_sample(fit, group, sample);
      for (size_t later = stage; later < TW_FIT_STAGES; later++)
        sample->estimates[later] = estimate;
    }
  }
}

static bool derive(const tw_fit *fit, const keyed_row *row, tw_sample *sample) {
  tw_config config = row->kernel->config;
  config.split_k = row->timing->split_k;
  sample->family = row->kernel->family;
  sample->seconds = row->timing->seconds;
  if (!sample->family.seed ||
      tw_kernel_derive(&row->problem->workload.signature, &config,
                       &fit->profiles[row->problem->profile], &sample->kernel, NULL) != TW_OK)
    return false;
  const double estimate = tw_estimate_sample(fit, &(tw_sample_group){row->problem}, sample);
  return estimate > 0 && isfinite(estimate);
}

// Of two timings of the same thing, the later counts.
static void gather(tw_fit *fit, const keyed_row *rows, size_t count) {
  const keyed_row *last_taken = NULL;
  for (const keyed_row *row = rows; row < rows + count; row++) {
    if (row->kernel->family.seed && row + 1 < rows + count && by_trial(row, row + 1) == 0) continue;
    tw_sample *sample = &fit->samples[fit->sample_count];
    if (!derive(fit, row, sample)) {
      fit->skipped_count++;
      continue;
    }
    fit->sample_count++;
    if (!last_taken || by_problem(last_taken, row) != 0) {
      fit->groups[fit->group_count++] =
          (tw_sample_group){row->problem, sample, 0, sample, is_held_out(&row->problem->workload)};
    }
    last_taken = row;
    tw_sample_group *group = &fit->groups[fit->group_count - 1];
    group->count++;
    if (sample->seconds < group->fastest->seconds) group->fastest = sample;
  }
}

static tw_status fill(tw_fit *fit, keyed_row *rows, tw_error *error) {
  const tw_timings *timings = fit->timings;
  fit->profiles = calloc(timings->profile_count, sizeof *fit->profiles);
  fit->samples = calloc(timings->row_count, sizeof *fit->samples);
  fit->groups = calloc(timings->problem_count, sizeof *fit->groups);
  if (!rows || !fit->profiles || !fit->samples || !fit->groups) return TW_NO_MEMORY(error);
  fit->device = *tw_timings_device(timings);
  memset(fit->device.costs, 0, sizeof fit->device.costs);
  for (size_t nth = 0; nth < timings->profile_count; nth++) {
    fit->profiles[nth] = timings->profiles[nth];
    memset(fit->profiles[nth].costs, 0, sizeof fit->device.costs);
    if (fit->profiles[nth].is_cpu == fit->device.is_cpu) continue;
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s and %s have no costs in common; fit them apart",
                   fit->profiles[nth].name, fit->device.name);
  }
  for (size_t nth = 0; nth < timings->row_count; nth++) {
    const tw_timing *timing = &timings->rows[nth];
    rows[nth] =
        (keyed_row){&timings->problems[timing->problem], &timings->kernels[timing->kernel], timing};
  }
  qsort(rows, timings->row_count, sizeof *rows, by_trial_and_age);
  gather(fit, rows, timings->row_count);
  tw_keep_estimates(fit, TW_FIT_BEFORE);
  if (fit->sample_count) return TW_OK;
  return TW_FAIL(error, TW_INVALID_ARGUMENT,
                 "Tilewright %s has the kernel of none of the %zu timings; record them again",
                 tw_version(), timings->row_count);
}

tw_status tw_fit_create(const tw_timings *timings, tw_fit **fit, tw_error *error) {
  *fit = NULL;
  if (!timings->row_count) return TW_FAIL(error, TW_INVALID_ARGUMENT, "there are no timings");
  tw_fit *made = calloc(1, sizeof *made);
  if (!made) return TW_NO_MEMORY(error);
  made->timings = timings;
  keyed_row *rows = calloc(timings->row_count, sizeof *rows);
  const tw_status status = fill(made, rows, error);
  free(rows);
  if (status == TW_OK) {
    *fit = made;
  } else {
    tw_fit_destroy(made);
  }
  return status;
}

void tw_fit_destroy(tw_fit *fit) {
  if (!fit) return;
  free(fit->profiles);
  free(fit->samples);
  free(fit->groups);
  free(fit);
}
