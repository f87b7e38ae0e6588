#include "select/gpu_cost.h"

#include "slots/kernel.h"
#include "slots/loader.h"
#include "slots/pipeline.h"
#include "slots/stage_map.h"
#include "slots/tile.h"

// Two times that overlap, but for a share of the shorter.
static double partly_overlapped(double first, double second, double share) {
  return tw_overlapped(first, second) + share * TW_MIN(first, second);
}

// Slices that start in the middle of a sector cost the cache more. The workload has no pitches, so
// this takes the operand to have no gaps.
static double loaded_bytes(const tw_costed_call *call, tw_side side) {
  const tw_operand *operand = &call->kernel->operands[side];
  const double bytes = tw_mean_bytes(&operand->global);
  const double length = tw_k_is_contiguous(side, operand->global.layout) ? call->k
                        : side == TW_LHS                                 ? call->m
                                                                         : call->n;
  if (operand->config.pack || (uint64_t)(length * bytes) % TW_SECTOR_BYTES == 0) return bytes;
  return bytes * (1 + (operand->transfer == &tw_transfer_engine ? TERM(gpu_unaligned_engine_cost)
                                                                : TERM(gpu_unaligned_cost)));
}

// What the loading planes' instructions take of a compute unit, for one stage.
static double issue_clocks(const tw_costed_call *call, const tw_operand *operand) {
  const tw_config *config = &call->kernel->own;
  const double lines = (double)(operand->side == TW_LHS ? config->stage_m : config->stage_n) *
                       config->stage_k / operand->config.vector_size / config->plane_dim;
  const double line_bytes = operand->config.vector_size * tw_mean_bytes(&operand->global);
  const double loads =
      tw_dtype_is_packed(operand->global.dtype) ? 1 : TW_MAX(line_bytes / operand->alignment, 1);
  if (!operand->transfer->has_stage) {
    // Each partition reads it anew, and lanes that lie along k each meet a sector of their own.
    const bool gathers = operand->reads.run_is_along_k && !tw_stage_runs_along_k(operand);
    return lines * loads * (operand->side == TW_LHS ? config->partitions_n : config->partitions_m) *
           (gathers ? TERM(gpu_gather_clocks) : TERM(gpu_direct_clocks));
  }
  if (!tw_moves_lines(operand)) return 0;
  // Unless units and slices divide each other, every line's address is worked out by itself.
  const uint32_t units = tw_loading_planes(config) * config->plane_dim;
  const uint32_t slice_lines = tw_slice_length(operand) / operand->config.vector_size;
  const double finding =
      units % slice_lines && slice_lines % units ? TERM(gpu_irregular_clocks) : 0;
  if (!operand->transfer->fetches) {
    const bool turns = operand->config.stage_layout != operand->global.layout;
    return lines * ((turns ? TERM(gpu_scatter_clocks) : TERM(gpu_copy_clocks)) + finding);
  }
  const double piece_clocks = tw_element_bytes(operand->stage.dtype) < 4 && operand->piece == 1
                                  ? TERM(gpu_narrow_piece_clocks)
                                  : TERM(gpu_piece_clocks);
  return lines * (finding + TERM(gpu_fetch_clocks) * loads +
                  piece_clocks * operand->config.vector_size / operand->piece);
}

static double spilling_clocks(const tw_costed_call *call) {
  const tw_kernel *kernel = call->kernel;
  const double excess = (double)tw_working_registers(kernel) - call->profile->unit_registers;
  const bool is_known = !kernel->tile.kind->has_large_fragments && excess > 0;
  return is_known ? excess * kernel->own.planes * TERM(gpu_spill_clocks) : 0;
}

// What stays the same from wave to wave, for one job.
typedef struct {
  double planes;       // that multiply, in the device's own width
  double multiplying;  // clocks for a stage,
  double issuing, waiting;
  double bytes;  // and what it loads
  double elements;
} job_terms;

static job_terms job_terms_of(const tw_costed_call *call) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const double rows = TW_MIN(call->m, config->stage_m);
  const double cols = TW_MIN(call->n, config->stage_n);
  const bool has_edge = (uint64_t)call->m % config->stage_m || (uint64_t)call->n % config->stage_n;
  const bool fetches =
      tw_kernel_uses_transfer(kernel, &tw_transfer_registers) || kernel->pipeline->reads_in_place;
  return (job_terms){
      .planes = (double)config->planes * config->plane_dim / config->consumers /
                TW_MAX(call->profile->plane_dim, 1),
      .multiplying =
          2.0 * config->stage_m * config->stage_n * config->stage_k / call->flops_per_clock,
      .issuing = spilling_clocks(call) + (issue_clocks(call, &kernel->operands[TW_LHS]) +
                                          issue_clocks(call, &kernel->operands[TW_RHS])) *
                                             (has_edge ? 1 + TERM(gpu_edge_cost) : 1),
      .waiting = fetches ? TERM(gpu_fetch_latency)
                         : TERM(gpu_copy_latency) / TW_MAX(config->stages - 1, 1),
      .bytes =
          config->stage_k * (rows * loaded_bytes(call, TW_LHS) + cols * loaded_bytes(call, TW_RHS)),
      .elements = rows * cols,
  };
}

// One stage of each of a compute unit's jobs, while this share of the compute units is as busy.
static double step_clocks(const tw_costed_call *call, const job_terms *job, double jobs,
                          double busy_share, double depth) {
  const tw_kernel *kernel = call->kernel;
  const double planes = jobs * job->planes;
  // A scheduler with few planes has little to do while one of them waits.
  const double idling = partly_overlapped(1, TERM(gpu_schedulers) / planes, TERM(gpu_idle_share)) +
                        (kernel->tile.is_async ? 0 : TERM(gpu_lone_plane_cost) / planes);
  const double multiplying = jobs * job->multiplying * idling;
  const double working = kernel->own.load_planes ? tw_overlapped(multiplying, jobs * job->issuing)
                                                 : multiplying + jobs * job->issuing * idling;
  const double own_rate = tw_kernel_uses_transfer(kernel, &tw_transfer_engine)
                              ? TERM(gpu_engine_bytes_per_clock)
                              : TERM(gpu_load_bytes_per_clock);
  const double loading = jobs * job->bytes * TW_MIN(depth / kernel->own.stage_k, 1) *
                         FAMILY(TW_LOAD_COST) *
                         tw_overlapped(1 / own_rate, busy_share / TERM(gpu_cache_bytes_per_clock));
  return tw_overlapped(tw_overlapped(working, loading), job->waiting) +
         TERM(gpu_step_clocks) * FAMILY(TW_STEP_COST);
}

static double writing_clocks(const tw_costed_call *call, const job_terms *job, double jobs,
                             bool is_partial) {
  const tw_kernel *kernel = call->kernel;
  const tw_operand_class *out = &kernel->own_signature.out;
  const double sums = (double)kernel->own.stage_m * kernel->own.stage_n;
  double clocks =
      job->planes * TERM(gpu_job_clocks) * FAMILY(TW_JOB_COST) + sums * TERM(gpu_sum_clocks);
  if (is_partial) {
    return jobs * (clocks + job->elements * tw_element_bytes(kernel->sum_dtype) /
                                TERM(gpu_partial_bytes_per_clock));
  }
  double stores =
      job->elements * tw_mean_bytes(out) / TERM(gpu_store_bytes_per_clock) * FAMILY(TW_STORE_COST);
  if (kernel->writer.alignment <= tw_element_bytes(out->dtype))
    stores += job->elements * TERM(gpu_unaligned_store_cost);
  if (out->layout == TW_COL_MAJOR)
    stores += job->elements * (kernel->writer.uses_engine ? TERM(gpu_turned_box_cost)
                                                          : TERM(gpu_turned_store_cost));
  if (tw_has_long_epilogue(&kernel->signature)) clocks += sums * TERM(gpu_activation_clocks);
  return jobs * (clocks + stores);
}

// So many waves, in each of which a compute unit runs `groups` work-groups side by side.
static double waves_clocks(const tw_costed_call *call, const job_terms *job, double waves,
                           double groups, double busy_share, double depth, bool is_partial) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const double jobs = groups * config->teams;
  const double steps = ceil(depth / config->stage_k);
  // With no stage, a last step that is cut short waits for each of its guarded loads.
  const bool ends_slowly = kernel->pipeline->reads_in_place && steps * config->stage_k > depth;
  const double multiplying =
      (steps + ends_slowly) * step_clocks(call, job, jobs, busy_share, depth);
  const double writing = writing_clocks(call, job, jobs, is_partial);
  // Loading planes fetch the next job's first stages during this one's last.
  const double starting = kernel->sync.is_collective ? TERM(gpu_start_clocks) : 0;
  // Work-groups or consumers that share a compute unit multiply while another writes.
  const double sharers = groups * config->consumers;
  const double alone = starting + multiplying + writing;
  if (sharers < 2 || waves < 2) return waves * alone;
  return alone + (waves - 1) *
                     partly_overlapped(
                         multiplying, config->consumers > 1 ? alone / 2 : starting + writing,
                         config->consumers > 1 ? TERM(gpu_turn_share) : TERM(gpu_neighbour_share));
}

static double jobs_clocks(const tw_costed_call *call, const job_terms *job, double groups,
                          double depth, bool is_partial) {
  const double units = call->profile->compute_units;
  const double occupancy = call->kernel->own.occupancy;
  const double each = ceil(groups / units);
  const double waves = floor(each / occupancy);
  const double rest = each - waves * occupancy;
  const double busy_share = groups / TW_MAX(each * units, 1);
  return (waves > 0 ? waves_clocks(call, job, waves, occupancy, busy_share, depth, is_partial)
                    : 0) +
         (rest > 0 ? waves_clocks(call, job, 1, rest, busy_share, depth, is_partial) : 0);
}

static double operand_bytes(const tw_costed_call *call, tw_side side, const tw_operand_class *as) {
  return call->matrices[side] * (side == TW_LHS ? call->m : call->n) * call->k * tw_mean_bytes(as);
}

static double matmul_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const double hertz = call->profile->clock_mhz * 1e6;
  const job_terms job = job_terms_of(call);
  const double clocks =
      jobs_clocks(call, &job, ceil((double)geometry->whole_blocks / kernel->own.teams), call->k,
                  false) +
      jobs_clocks(call, &job, geometry->jobs - geometry->whole_blocks, geometry->part_k, true);
  const double outputs = call->batches * call->m * call->n;
  const double read = operand_bytes(call, TW_LHS, &kernel->operands[TW_LHS].global) +
                      operand_bytes(call, TW_RHS, &kernel->operands[TW_RHS].global);
  const double memory =
      (read / TERM(gpu_read_share) +
       outputs * tw_mean_bytes(&kernel->own_signature.out) / TERM(gpu_write_share)) /
      (call->profile->bandwidth_gb_per_s * 1e9);
  // Only the largest matrix instructions draw enough to slow the clock.
  const double power = kernel->tile.kind->partition_planes > 1
                           ? 2 * outputs * call->k / call->peak_flops_per_clock /
                                 call->profile->compute_units / TERM(gpu_power_share)
                           : 0;
  const double starting = (tw_kernel_uses_tensor_maps(kernel) ? TERM(gpu_tensor_map_clocks) : 0) +
                          (kernel->sync.is_collective ? 0 : TERM(gpu_start_clocks));
  return starting / hertz +
         partly_overlapped(tw_overlapped(clocks, power) / hertz, memory, TERM(gpu_memory_share));
}

static double pack_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  double bytes = 0;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    if (!geometry->squares[side]) continue;
    bytes += operand_bytes(call, side, &kernel->own_signature.operands[side]) +
             operand_bytes(call, side, &kernel->operands[side].global);
  }
  const double squares = (double)geometry->squares[TW_LHS] + geometry->squares[TW_RHS];
  const double hertz = call->profile->clock_mhz * 1e6;
  return TERM(gpu_pack_clocks) / hertz +
         tw_overlapped(bytes / (call->profile->bandwidth_gb_per_s * 1e9 * TERM(gpu_pack_share)),
                       squares / call->profile->compute_units * TERM(gpu_square_clocks) / hertz);
}

static double reduce_seconds(const tw_costed_call *call, const tw_geometry *geometry,
                             const tw_launch *launch) {
  const tw_config *config = &call->kernel->own;
  const double bytes = (double)(geometry->jobs - geometry->whole_blocks) *
                       TW_MIN(call->m, config->stage_m) * TW_MIN(call->n, config->stage_n) *
                       tw_element_bytes(call->kernel->sum_dtype);
  const double groups = (double)launch->global_size[0] * (double)launch->global_size[1] /
                        (double)launch->local_size[0];
  const double work = bytes / TERM(gpu_reduce_bytes_per_clock) +
                      groups * TERM(gpu_reduce_group_clocks) +
                      (call->kernel->own_signature.out.layout == TW_COL_MAJOR
                           ? bytes / geometry->parts * TERM(gpu_turned_reduce_cost)
                           : 0);
  return (TERM(gpu_reduce_clocks) +
          ceil((double)geometry->parts / geometry->reduce_ways) * TERM(gpu_part_clocks) +
          work / call->profile->compute_units) /
         (call->profile->clock_mhz * 1e6);
}

double tw_gpu_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  double device = 0;
  for (size_t nth = 0; nth < geometry->launch_count; nth++) {
    const tw_entry entry = geometry->entries[nth];
    device +=
        1e-6 * TERM(gpu_gap_microseconds) +
        (entry == TW_ENTRY_PACK     ? pack_seconds(call, geometry)
         : entry == TW_ENTRY_MATMUL ? matmul_seconds(call, geometry)
                                    : reduce_seconds(call, geometry, &geometry->launches[nth]));
  }
  const double host =
      TERM(gpu_call_microseconds) + TERM(gpu_launch_microseconds) * (double)geometry->launch_count;
  return TW_MAX(device, 1e-6 * host) + TERM(gpu_host_share) * TW_MIN(device, 1e-6 * host);
}
