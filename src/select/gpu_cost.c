#include "select/gpu_cost.h"

#include "slots/pipeline.h"

// Measured on an H100, and of the same order on others. Times inside a compute unit are in clocks.
static const double MEMORY_LATENCY = 1200;
// Into one compute unit from the last-level cache, by units' own loads and by the copy engine.
static const double LOAD_BYTES_PER_CLOCK = 24;
static const double ENGINE_BYTES_PER_CLOCK = 73;
static const double CACHE_LATENCY = 600;
static const double UNALIGNED_COST = 1.8;
static const double UNALIGNED_ENGINE_COST = 3.2;
static const double STEP_CLOCKS = 160;  // barriers and waits, in each stage
static const double JOB_CLOCKS = 47;    // of instructions to set up and write a job, for each plane
static const double REDUCE_BYTES_PER_CLOCK = 9.7;
static const double STORE_BYTES_PER_CLOCK = 20;
static const double TENSOR_MAP_CLOCKS = 2000;
static const double SCHEDULERS = 4;        // a compute unit needs a plane for each
static const double GAP_SECONDS = 2.4e-6;  // on the device, between two kernels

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
  return tw_mean_bytes(operand) *
         (transfer == &tw_transfer_engine ? UNALIGNED_ENGINE_COST : UNALIGNED_COST);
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
                                     ? ENGINE_BYTES_PER_CLOCK
                                     : LOAD_BYTES_PER_CLOCK;
  const double loading = jobs * fmin(depth, config->stage_k) / bytes_per_clock *
                         (rows * loaded_bytes(call, TW_LHS) + cols * loaded_bytes(call, TW_RHS));
  const bool is_held = tw_kernel_uses_transfer(kernel, &tw_transfer_registers);
  const double waiting =
      is_held && config->stages > 1 ? CACHE_LATENCY : MEMORY_LATENCY / fmax(config->stages - 1, 1);
  const double step = tw_overlapped(tw_overlapped(multiplying, loading), waiting + STEP_CLOCKS);
  const double writing =
      jobs * rows * cols * result_bytes / STORE_BYTES_PER_CLOCK + planes * JOB_CLOCKS;
  // Loading planes fetch the next job's first stages during this one's last.
  const double starting = kernel->sync.is_collective ? MEMORY_LATENCY : MEMORY_LATENCY / 4;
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
  double clocks = tw_kernel_uses_tensor_maps(kernel) ? TENSOR_MAP_CLOCKS : 0;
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
  double seconds = GAP_SECONDS + tw_overlapped(clocks / hertz, tw_memory_seconds(call));
  if (parts > 0) {
    const double bytes =
        parts * fmin(call->m, config->stage_m) * fmin(call->n, config->stage_n) * sum_bytes;
    seconds +=
        GAP_SECONDS + (2 * MEMORY_LATENCY + bytes / (units * REDUCE_BYTES_PER_CLOCK)) / hertz;
  }
  return tw_overlapped(seconds, TW_LAUNCH_SECONDS * (double)geometry->launch_count);
}
