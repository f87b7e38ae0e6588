#include "select/gpu_cost.h"

#include "slots/pipeline.h"

static const double SCHEDULERS = 4;  // a compute unit needs a plane for each

// Slices that start in the middle of a 32-byte sector cost the cache more. The workload has no
// pitches, so this takes the operand to have no gaps.
static double loaded_bytes(const tw_costed_call *call, tw_side side) {
  const tw_operand_class *operand = &call->kernel->own_signature.operands[side];
  const double length = tw_k_is_contiguous(side, operand->layout) ? call->k
                        : side == TW_LHS                          ? call->m
                                                                  : call->n;
  if (fmod(length * tw_mean_bytes(operand), 32) == 0) return tw_mean_bytes(operand);
  const tw_transfer *transfer = call->kernel->operands[side].transfer;
  // Loading planes that run stages ahead hide it.
  if (transfer == &tw_transfer_cp_async && !call->kernel->sync.is_collective)
    return tw_mean_bytes(operand);
  return tw_mean_bytes(operand) * (transfer == &tw_transfer_engine ? TERM(gpu_unaligned_engine_cost)
                                                                   : TERM(gpu_unaligned_cost));
}

// One wave, in which each compute unit runs `groups` work-groups side by side through `depth`.
static double wave_clocks(const tw_costed_call *call, double groups, double depth,
                          double result_bytes) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const double jobs = groups * config->teams;
  const double rows = fmin(call->m, config->stage_m);
  const double cols = fmin(call->n, config->stage_n);
  const double planes =
      jobs * config->planes * config->plane_dim / fmax(call->profile->plane_dim, 1);
  const double multiplying = jobs * 2 * config->stage_m * config->stage_n * config->stage_k /
                             call->flops_per_clock * tw_overlapped(1, SCHEDULERS / planes);
  const double bytes_per_clock = tw_kernel_uses_transfer(kernel, &tw_transfer_engine)
                                     ? TERM(gpu_engine_bytes_per_clock)
                                     : TERM(gpu_load_bytes_per_clock);
  const double loading = jobs * fmin(depth, config->stage_k) / bytes_per_clock *
                         (rows * loaded_bytes(call, TW_LHS) + cols * loaded_bytes(call, TW_RHS));
  const bool is_held = tw_kernel_uses_transfer(kernel, &tw_transfer_registers);
  const double waiting = is_held && config->stages > 1
                             ? TERM(gpu_cache_latency)
                             : TERM(gpu_memory_latency) / fmax(config->stages - 1, 1);
  const double step =
      tw_overlapped(tw_overlapped(multiplying, loading), waiting + TERM(gpu_step_clocks));
  const double writing = jobs * rows * cols * result_bytes / TERM(gpu_store_bytes_per_clock) +
                         planes * TERM(gpu_job_clocks);
  // Loading planes fetch the next job's first stages during this one's last.
  const double starting =
      kernel->sync.is_collective ? TERM(gpu_memory_latency) : TERM(gpu_memory_latency) / 4;
  // With no stage, a last step that is cut short waits for each of its guarded loads.
  const bool ends_slowly = kernel->pipeline->reads_in_place && fmod(depth, config->stage_k) > 0;
  return starting + (ceil(depth / config->stage_k) + ends_slowly) * step + writing;
}

double tw_gpu_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const double units = call->profile->compute_units;
  const double hertz = call->profile->clock_mhz * 1e6;
  const double out_bytes = tw_mean_bytes(&kernel->own_signature.out);
  const double sum_bytes = tw_element_bytes(kernel->sum_dtype);
  const double parts = geometry->jobs - geometry->whole_blocks;
  const double groups[] = {ceil((double)geometry->whole_blocks / config->teams), parts};
  double clocks = tw_kernel_uses_tensor_maps(kernel) ? TERM(gpu_tensor_map_clocks) : 0;
  for (int is_split = 0; is_split < 2; is_split++) {
    const double each = ceil(groups[is_split] / units);
    const double depth = is_split ? geometry->part_k : call->k;
    const double bytes = is_split ? sum_bytes : out_bytes;
    const double rest = fmod(each, config->occupancy);
    if (each >= config->occupancy)
      clocks +=
          floor(each / config->occupancy) * wave_clocks(call, config->occupancy, depth, bytes);
    if (rest > 0) clocks += wave_clocks(call, rest, depth, bytes);
  }
  double seconds = TERM(gpu_gap_seconds) + tw_overlapped(clocks / hertz, tw_memory_seconds(call));
  if (parts > 0) {
    const double bytes =
        parts * fmin(call->m, config->stage_m) * fmin(call->n, config->stage_n) * sum_bytes;
    seconds +=
        TERM(gpu_gap_seconds) +
        (2 * TERM(gpu_memory_latency) + bytes / (units * TERM(gpu_reduce_bytes_per_clock))) / hertz;
  }
  return tw_overlapped(seconds, TW_LAUNCH_SECONDS * (double)geometry->launch_count);
}
