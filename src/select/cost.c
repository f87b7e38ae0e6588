// Estimates the time of a call from the profile alone. Times inside a compute unit are in clocks.
#include <math.h>

#include "base/numbers.h"
#include "generate/launch.h"
#include "select/seeds.h"
#include "slots/slots.h"

// Of a GPU; measured on an H100, and of the same order on others.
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
static const double SCHEDULERS = 4;  // a compute unit needs a plane for each
static const double USABLE_BANDWIDTH = 0.78;
static const double LAUNCH_SECONDS = 8e-6;  // on the host
static const double GAP_SECONDS = 2.4e-6;   // on the device, between two kernels

typedef struct {
  const tw_profile *profile;
  const tw_kernel *kernel;
  double m, n, k, batches;  // in the kernel's own terms
  double flops_per_clock;   // of this kernel's main loop, on one compute unit
} model;

static double element_bytes(const tw_operand_class *operand) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->dtype);
  return (double)type->block_bytes / type->block_elements;
}

// Slices that start in the middle of a 32-byte sector cost the cache more. The workload has no
// pitches, so this takes the operand to have no gaps.
static double loaded_bytes(const model *call, tw_side side) {
  const tw_operand_class *operand = &call->kernel->own_signature.operands[side];
  const double length = tw_k_is_contiguous(side, operand->layout) ? call->k
                        : side == TW_LHS                          ? call->m
                                                                  : call->n;
  if (fmod(length * element_bytes(operand), 32) == 0) return element_bytes(operand);
  const tw_transfer transfer = call->kernel->operands[side].transfer;
  // Loading planes that run stages ahead hide it.
  if (transfer == TW_TRANSFER_CP_ASYNC && call->kernel->roles_use_gates)
    return element_bytes(operand);
  return element_bytes(operand) *
         (transfer == TW_TRANSFER_TMA ? UNALIGNED_ENGINE_COST : UNALIGNED_COST);
}

static double peak_flops_per_clock(const tw_kernel *kernel, const tw_profile *profile) {
  const double bytes = tw_element_bytes(kernel->operands[TW_LHS].tile_dtype);
  if (kernel->own.tile < TW_TILE_MMA)
    return profile->flops_per_clock * 4.0 / tw_element_bytes(kernel->sum_dtype);
  if (kernel->own.emulate) return profile->flops_per_clock / 16.0;
  if (kernel->sum_dtype == TW_F64) return profile->flops_per_clock * 2.2;
  return profile->flops_per_clock * 32 / bytes / (kernel->tile.splits_to_tf32 ? 3 : 1);
}

static double memory_seconds(const model *call) {
  const tw_signature *signature = &call->kernel->own_signature;
  const double bytes = call->m * call->k * element_bytes(&signature->operands[TW_LHS]) +
                       call->n * call->k * element_bytes(&signature->operands[TW_RHS]) +
                       call->m * call->n * element_bytes(&signature->out);
  return call->batches * bytes / (call->profile->bandwidth_gb_per_s * 1e9 * USABLE_BANDWIDTH);
}

// The longer of two times that overlap, and a little more where they are close.
static double overlapped(double first, double second) {
  const double squares[] = {first * first, second * second};
  return sqrt(sqrt(squares[0] * squares[0] + squares[1] * squares[1]));
}

// One wave, in which each compute unit runs `groups` work-groups side by side through `depth`.
static double wave_clocks(const model *call, double groups, double depth, double result_bytes) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const double jobs = groups * config->teams;
  const double rows = fmin(call->m, config->stage_m);
  const double cols = fmin(call->n, config->stage_n);
  const double planes =
      jobs * config->planes * config->plane_dim / fmax(call->profile->plane_dim, 1);
  const double multiplying = jobs * 2 * config->stage_m * config->stage_n * config->stage_k /
                             call->flops_per_clock * overlapped(1, SCHEDULERS / planes);
  const double bytes_per_clock = tw_kernel_uses_transfer(kernel, TW_TRANSFER_TMA)
                                     ? ENGINE_BYTES_PER_CLOCK
                                     : LOAD_BYTES_PER_CLOCK;
  const double loading = jobs * fmin(depth, config->stage_k) / bytes_per_clock *
                         (rows * loaded_bytes(call, TW_LHS) + cols * loaded_bytes(call, TW_RHS));
  const bool is_held = tw_kernel_uses_transfer(kernel, TW_TRANSFER_REGISTERS);
  const double waiting =
      is_held && config->stages > 1 ? CACHE_LATENCY : MEMORY_LATENCY / fmax(config->stages - 1, 1);
  const double step = overlapped(overlapped(multiplying, loading), waiting + STEP_CLOCKS);
  const double writing =
      jobs * rows * cols * result_bytes / STORE_BYTES_PER_CLOCK + planes * JOB_CLOCKS;
  // Loading planes fetch the next job's first stages during this one's last.
  const double starting = kernel->roles_use_gates ? MEMORY_LATENCY / 4 : MEMORY_LATENCY;
  // With no stage, a last step that is cut short waits for each of its guarded loads.
  const bool ends_slowly =
      config->pipeline == TW_PIPELINE_NAIVE && fmod(depth, config->stage_k) > 0;
  return starting + (ceil(depth / config->stage_k) + ends_slowly) * step + writing;
}

static double gpu_seconds(const model *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const double units = call->profile->compute_units;
  const double hertz = call->profile->clock_mhz * 1e6;
  const double out_bytes = element_bytes(&kernel->own_signature.out);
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
  double seconds = GAP_SECONDS + overlapped(clocks / hertz, memory_seconds(call));
  if (parts > 0) {
    const double bytes =
        parts * fmin(call->m, config->stage_m) * fmin(call->n, config->stage_n) * sum_bytes;
    seconds +=
        GAP_SECONDS + (2 * MEMORY_LATENCY + bytes / (units * REDUCE_BYTES_PER_CLOCK)) / hertz;
  }
  return overlapped(seconds, LAUNCH_SECONDS * (double)geometry->launch_count);
}

// Clocks for each element that a CPU core packs into a stage.
static double packing_clocks(const tw_operand *operand) {
  if (operand->transfer == TW_TRANSFER_NONE) return 0;
  return operand->config.stage_layout == operand->global.layout ? 0.6 : 1.5;
}

// Clocks for each row and step of k, where a narrow Rhs ends in a tile that is read by elements.
static double edge_clocks(const model *call) {
  const tw_config *config = &call->kernel->own;
  const bool is_cut = call->n < 2 * config->tile_n && fmod(call->n, config->tile_n) > 0;
  const bool is_direct = call->kernel->operands[TW_RHS].transfer == TW_TRANSFER_NONE;
  if (config->tile != TW_TILE_REGISTER || !is_cut || !is_direct) return 0;
  return 2.0 * config->tile_n / config->tile_m;
}

// A core skips the tiles beyond an edge. Over several rounds the mean block sets the time, and
// otherwise the largest does.
static double job_extent(double extent, double block, uint32_t tile, bool evens_out) {
  const double padded = (double)tw_round_up((uint64_t)extent, tile);
  return evens_out ? padded / ceil(extent / block) : fmin(padded, block);
}

static double cpu_seconds(const model *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const double cores = call->profile->compute_units;
  const bool evens_out = geometry->jobs > 2 * cores;
  const double rows = job_extent(call->m, geometry->block_m, kernel->own.tile_m, evens_out);
  const double cols = job_extent(call->n, geometry->block_n, kernel->own.tile_n, evens_out);
  const double depth = geometry->parts > 1 ? geometry->part_k : call->k;
  const double padded_depth =
      kernel->tile.minds_edges ? depth : (double)tw_round_up((uint64_t)depth, kernel->own.stage_k);
  const double write_clocks = kernel->own_signature.out.layout == TW_COL_MAJOR ? 20 : 0.5;
  // Sums leave the registers after each stage, and a small block writes memory in short runs.
  const double sum_clocks = 0.06 * ceil(depth / kernel->own.stage_k) + 256 / cols;
  const double job = 200 + rows * cols * sum_clocks +
                     2 * rows * cols * padded_depth / call->flops_per_clock +
                     rows * cols * write_clocks + rows * depth * edge_clocks(call) +
                     depth * (rows * packing_clocks(&kernel->operands[TW_LHS]) +
                              cols * packing_clocks(&kernel->operands[TW_RHS]));
  const double rounds = ceil(geometry->whole_blocks / cores) * (depth > 0 ? call->k / depth : 1) +
                        ceil((geometry->jobs - geometry->whole_blocks) / cores);
  const double busy_share = fmin(geometry->jobs / cores, 1);
  return overlapped(rounds * job / (call->profile->clock_mhz * 1e6),
                    memory_seconds(call) / fmax(busy_share, 1 / cores)) +
         4 * LAUNCH_SECONDS * (double)geometry->launch_count;
}

static double seconds_of(const tw_request *request, const model *call, tw_geometry *geometry) {
  if (tw_geometry_of(call->kernel, request->workload, geometry, NULL) != TW_OK ||
      geometry->workspace_bytes > request->workspace_limit)
    return -1;
  return call->kernel->own.plane_dim == 1 ? cpu_seconds(call, geometry)
                                          : gpu_seconds(call, geometry);
}

float tw_estimate(const tw_request *request, const tw_seed *seed, tw_kernel *kernel,
                  bool may_split) {
  const tw_workload *workload = request->workload;
  const bool swap = kernel->own.swap;
  const model call = {request->profile,
                      kernel,
                      swap ? workload->n : workload->m,
                      swap ? workload->m : workload->n,
                      workload->k,
                      workload->batches,
                      peak_flops_per_clock(kernel, request->profile) * seed->efficiency};
  tw_geometry geometry;
  double best = seconds_of(request, &call, &geometry);
  if (!may_split || best < 0 || geometry.jobs == 0 || kernel->own.teams > 1) return (float)best;

  // Parts that fill the last wave, or a half or a quarter of it.
  const uint32_t wave = request->profile->compute_units * kernel->own.occupancy;
  const uint32_t filling = TW_MIN(wave / ((geometry.jobs - 1) % wave + 1), 4096);
  uint32_t chosen = seed->sheds_split ? 0 : kernel->own.split_k;
  for (uint32_t parts = kernel->tile.minds_edges ? wave : filling, tries = 0;
       parts > 1 && tries < 4; parts /= 2, tries++) {
    kernel->own.split_k = parts;
    const double seconds = seconds_of(request, &call, &geometry);
    if (seconds < 0 || seconds > 0.97 * best) continue;
    best = seconds;
    chosen = geometry.parts;
  }
  kernel->own.split_k = kernel->config.split_k = chosen;
  return (float)best;
}
