#include "select/cost.h"

#include "select/cpu_cost.h"
#include "select/gpu_cost.h"
#include "slots/tile.h"

// More parts must save this much, as the estimate is no finer.
static const double LEAST_SPLIT_GAIN = 0.03;
enum { MOST_SPLIT_WAVES = 24 };  // of so many, the last hardly matters
enum { ROUGH_PARTS = 6 };

tw_status tw_geometry_of(const tw_kernel *kernel, const tw_workload *workload,
                         tw_geometry *geometry, tw_error *error) {
  return tw_geometry_within(kernel, workload, SIZE_MAX, geometry, error);
}

tw_status tw_geometry_within(const tw_kernel *kernel, const tw_workload *workload,
                             size_t workspace_limit, tw_geometry *geometry, tw_error *error) {
  const tw_config *config = &kernel->own;
  // A group with a few rows more than the mean should not need a second block.
  const uint32_t joined = tw_is_grouped(&workload->signature) && workload->batches > 1 ? 2 : 1;
  const uint32_t m = config->swap ? workload->n : workload->m * joined;
  const uint32_t n = config->swap ? workload->m * joined : workload->n;
  uint32_t block_m = config->stage_m;
  uint32_t block_n = config->stage_n;
  if (kernel->tile.kind->minds_edges && config->planes == 1 && m && n && workload->batches)
    tw_balance_blocks(kernel, m, n, workload->k, workload->batches / joined, &block_m, &block_n);
  return tw_geometry_of_blocks(kernel, workload, block_m, block_n, workspace_limit, geometry,
                               error);
}

static double peak_flops_per_clock(const tw_kernel *kernel, const tw_profile *profile) {
  const double bytes = tw_element_bytes(kernel->operands[TW_LHS].config.stage_dtype);
  if (!kernel->tile.instruction)
    return profile->flops_per_clock * 4.0 / tw_element_bytes(kernel->sum_dtype);
  if (kernel->own.emulate || kernel->scaling.is_plain) return profile->flops_per_clock / 16.0;
  if (kernel->sum_dtype == TW_F64) return profile->flops_per_clock;
  const bool takes_ones = kernel->operands[TW_LHS].sums_take_zero_points ||
                          kernel->operands[TW_RHS].sums_take_zero_points;
  const double passes = kernel->tile.splits_to_tf32 ? 3 : takes_ones ? 2 : 1;
  return profile->flops_per_clock * 32 / bytes / passes;
}

static double seconds_of(const tw_workload *workload, const tw_profile *profile,
                         size_t workspace_limit, const tw_family *family, const tw_kernel *kernel,
                         tw_geometry *geometry) {
  if (tw_geometry_within(kernel, workload, workspace_limit, geometry, NULL) != TW_OK ||
      geometry->workspace_bytes > workspace_limit)
    return -1;
  const uint32_t *size = geometry->panel.size;
  const double peak = peak_flops_per_clock(kernel, profile);
  const bool is_grouped = tw_is_grouped(&workload->signature);
  const tw_costed_call call = {
      .profile = profile,
      .kernel = kernel,
      .m = is_grouped && !kernel->own.swap ? workload->m : size[TW_ROWS],
      .n = is_grouped && kernel->own.swap ? workload->m : size[TW_COLS],
      .k = workload->k,
      .batches = (double)size[TW_OUTER_BATCH] * size[TW_INNER_BATCH],
      .flops_per_clock = peak * tw_family_cost_of(profile, family, TW_EFFICIENCY),
      .family = family,
      .peak_flops_per_clock = peak,
      .matrices = {tw_matrices_in(kernel, workload, TW_LHS, size),
                   tw_matrices_in(kernel, workload, TW_RHS, size)},
  };
  return (double)geometry->panels.count * (kernel->unit_kind->runs_in_waves
                                               ? tw_gpu_seconds(&call, geometry)
                                               : tw_cpu_seconds(&call, geometry));
}

float tw_estimate(const tw_workload *workload, const tw_profile *profile, size_t workspace_limit,
                  const tw_family *family, tw_kernel *kernel, bool may_split) {
  tw_geometry geometry;
  double best = seconds_of(workload, profile, workspace_limit, family, kernel, &geometry);
  if (!may_split || best < 0 || geometry.jobs == 0 || kernel->own.teams > 1) return (float)best;

  // Parts that fill the last wave, or a half or a quarter of it.
  const uint32_t wave = profile->compute_units * kernel->own.occupancy;
  const uint32_t last = (geometry.jobs - 1) % wave + 1;
  const uint32_t filling = TW_MIN(wave / last, 4096);
  uint32_t chosen = family->seed->sheds_split ? 0 : kernel->own.split_k;
  // Of groups' blocks, only the device knows which are the last.
  const bool knows_last_wave = !tw_is_grouped(&workload->signature) || geometry.jobs <= wave;
  const bool may_gain =
      profile->is_cpu || (best > tw_gpu_host_seconds(profile, geometry.launch_count + 1) &&
                          geometry.jobs < MOST_SPLIT_WAVES * wave);
  const uint32_t most = kernel->tile.kind->minds_edges ? wave : filling;
  // Few parts fill one wave only roughly, so that two or three waves of them may do better.
  const bool is_rough = !profile->is_cpu && most < ROUGH_PARTS && 8 * last < 7 * wave;
  const uint32_t tries[] = {
      most, most / 2, most / 4, most / 8, is_rough * 2 * wave / last, is_rough * 3 * wave / last};
  for (size_t nth = 0; may_gain && knows_last_wave && nth < TW_COUNT(tries); nth++) {
    if (tries[nth] < 2) continue;
    kernel->own.split_k = tries[nth];
    const double seconds =
        seconds_of(workload, profile, workspace_limit, family, kernel, &geometry);
    if (seconds < 0 || seconds > (1 - LEAST_SPLIT_GAIN) * best) continue;
    best = seconds;
    chosen = geometry.parts;
  }
  kernel->own.split_k = kernel->config.split_k = chosen;
  return (float)best;
}

float tw_least_seconds(const tw_workload *workload, const tw_profile *profile,
                       const tw_family *family, const tw_kernel *kernel) {
  const double flops = 2.0 * (double)tw_round_up(workload->m, kernel->config.stage_m) *
                       (double)tw_round_up(workload->n, kernel->config.stage_n) * workload->k *
                       workload->batches;
  const double flops_per_clock = peak_flops_per_clock(kernel, profile) * profile->compute_units *
                                 tw_family_cost_of(profile, family, TW_EFFICIENCY);
  return (float)(flops / flops_per_clock / (profile->clock_mhz * 1e6));
}
