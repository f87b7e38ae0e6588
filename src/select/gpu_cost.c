#include "select/gpu_cost.h"

#include "slots/kernel.h"
#include "slots/loader.h"
#include "slots/pipeline.h"
#include "slots/stage_map.h"
#include "slots/tile.h"
#include "slots/writer.h"

// A GPU overlaps two times better than a CPU does.
static double overlapped(double first, double second) {
  return sqrt(tw_overlapped(first * first, second * second));
}

// Two times that overlap, but for a share of the shorter.
static double partly_overlapped(double first, double second, double share) {
  return overlapped(first, second) + share * TW_MIN(first, second);
}

enum { CACHE_LINE_BYTES = 128, SCHEDULERS = 4 };
// Not fitted, since a fit would trade it for a family's efficiency.
static const double REREAD_SHARE = 0.8;

static double outer_extent(const tw_costed_call *call, const tw_operand *operand) {
  return operand->side == TW_LHS ? call->m : call->n;
}

static double stage_extent(const tw_costed_call *call, const tw_operand *operand) {
  return operand->side == TW_LHS ? call->kernel->own.stage_m : call->kernel->own.stage_n;
}

static bool has_edge(const tw_costed_call *call) {
  const tw_config *config = &call->kernel->own;
  return (uint64_t)call->m % config->stage_m || (uint64_t)call->n % config->stage_n;
}

// The workload has no pitches, so this takes the operand to have no gaps.
static double pitch_bytes(const tw_costed_call *call, const tw_operand *operand) {
  const bool along_k = tw_k_is_contiguous(operand->side, operand->global.layout);
  return (along_k ? call->k : outer_extent(call, operand)) * tw_mean_bytes(&operand->global);
}

static bool straddles(const tw_costed_call *call, const tw_operand *operand, uint32_t bytes) {
  return !operand->config.pack && (uint64_t)pitch_bytes(call, operand) % bytes;
}

static double stage_bytes(const tw_costed_call *call, const tw_operand *operand) {
  return TW_MIN(outer_extent(call, operand), stage_extent(call, operand)) *
         call->kernel->own.stage_k * tw_mean_bytes(&operand->global);
}

// What a stage of the operand takes of the cache. Slices that start in the middle of a sector, or
// of a line, cost more.
static double cache_clocks(const tw_costed_call *call, const tw_operand *operand) {
  const double extra = straddles(call, operand, TW_SECTOR_BYTES)    ? TERM(gpu_off_sector_cost)
                       : straddles(call, operand, CACHE_LINE_BYTES) ? TERM(gpu_off_line_cost)
                                                                    : 0;
  return stage_bytes(call, operand) * (1 + extra) / TERM(gpu_cache_bytes_per_clock);
}

// Lanes take as long over a few bytes of a cache line as over all of it.
static double narrow_slices(const tw_costed_call *call, const tw_operand *operand) {
  const bool along_k = tw_k_is_contiguous(operand->side, operand->global.layout);
  const double outer = TW_MIN(outer_extent(call, operand), stage_extent(call, operand));
  const double depth = call->kernel->own.stage_k;
  const double bytes = (along_k ? depth : outer) * tw_mean_bytes(&operand->global);
  const double gap = TW_MIN(pitch_bytes(call, operand), CACHE_LINE_BYTES) - bytes;
  return operand->transfer->uses_engine
             ? 0
             : (along_k ? outer : depth) * TW_MAX(gap, 0) / CACHE_LINE_BYTES;
}

// The engine asks for each slice of a box by itself, so it is slower over those of less than a
// line.
static double narrow_box_cost(const tw_costed_call *call, const tw_operand *operand, bool is_off) {
  const bool is_narrow =
      !operand->keeps_blocks &&
      operand->box_length * tw_element_bytes(operand->stage.dtype) < CACHE_LINE_BYTES;
  return is_narrow * (TERM(gpu_narrow_box_cost) + is_off * TERM(gpu_narrow_off_sector_cost));
}

// What a stage takes of a compute unit's own path to the cache.
static double path_clocks(const tw_costed_call *call, const tw_operand *operand) {
  const bool is_off = straddles(call, operand, TW_SECTOR_BYTES);
  return narrow_slices(call, operand) * TERM(gpu_narrow_slice_clocks) +
         stage_bytes(call, operand) *
             (operand->transfer->uses_engine
                  ? (1 + is_off * TERM(gpu_unaligned_engine_cost) +
                     narrow_box_cost(call, operand, is_off)) /
                        TERM(gpu_engine_bytes_per_clock)
                  : (1 + is_off * TERM(gpu_unaligned_cost)) / TERM(gpu_load_bytes_per_clock));
}

// Whether the edge of m or n cuts short the slices of the copy engine's last box.
static bool is_cut_across_k(const tw_costed_call *call, const tw_operand *operand) {
  return operand->transfer->uses_engine &&
         !tw_k_is_contiguous(operand->side, operand->global.layout) &&
         (uint64_t)outer_extent(call, operand) % operand->box_length;
}

// The copy engine is slow over each slice that an edge cuts short. This counts them for a mean job.
static double cut_slices(const tw_costed_call *call, const tw_operand *operand, double depth) {
  if (!operand->transfer->uses_engine) return 0;
  const double outer = outer_extent(call, operand);
  if (tw_k_is_contiguous(operand->side, operand->global.layout)) {
    const bool is_cut = (uint64_t)call->k %
                        (operand->keeps_blocks ? call->kernel->own.stage_k : operand->box_length);
    return is_cut * TW_MIN(outer, stage_extent(call, operand)) * depth / TW_MAX(call->k, 1);
  }
  return is_cut_across_k(call, operand) * depth / ceil(outer / stage_extent(call, operand));
}

// Blocks at such an edge hold up the whole call, where some compute unit gets little else: in a
// single wave, or where each wave has whole rows of blocks.
static double slowest_cut_share(const tw_costed_call *call, const tw_geometry *geometry,
                                const tw_operand *operand) {
  if (!is_cut_across_k(call, operand)) return 0;
  const uint32_t blocks = (uint32_t)ceil(outer_extent(call, operand) / stage_extent(call, operand));
  const bool repeats =
      geometry->groups % blocks == 0 && geometry->band == (operand->side == TW_RHS ? 1 : blocks);
  return repeats ? 1 : TW_MAX((double)geometry->groups / TW_MAX(geometry->jobs, 1), 1.0 / blocks);
}

// And slower over those that lie wholly past k.
static double void_slices(const tw_costed_call *call, const tw_operand *operand, double depth) {
  if (!operand->transfer->uses_engine || tw_k_is_contiguous(operand->side, operand->global.layout))
    return 0;
  const double past = (double)tw_round_up((uint64_t)call->k, call->kernel->own.stage_k) - call->k;
  const double width = TW_MIN(outer_extent(call, operand), stage_extent(call, operand));
  return past * ceil(width / operand->box_length) * depth / TW_MAX(call->k, 1);
}

// What the loading planes' instructions take of a compute unit, for one stage.
static double issue_clocks(const tw_costed_call *call, const tw_operand *operand) {
  const tw_config *config = &call->kernel->own;
  const double lines = stage_extent(call, operand) * config->stage_k / operand->config.vector_size /
                       config->plane_dim;
  const double line_bytes = operand->config.vector_size * tw_mean_bytes(&operand->global);
  const double loads =
      tw_dtype_is_packed(operand->global.dtype) ? 1 : TW_MAX(line_bytes / operand->alignment, 1);
  if (!operand->transfer->has_stage) {
    // Each partition reads it anew, and each step of k may lie in a cache line of its own.
    const bool gathers = operand->reads.run_is_along_k && !tw_stage_runs_along_k(operand);
    const double spread = gathers * TW_MIN(pitch_bytes(call, operand) / CACHE_LINE_BYTES, 1);
    return lines * loads * (operand->side == TW_LHS ? config->partitions_n : config->partitions_m) *
               TERM(gpu_direct_clocks) +
           spread * config->stage_k * TERM(gpu_gather_clocks);
  }
  if (!tw_moves_lines(operand)) return 0;
  // Unless units and slices divide each other, every line's address is worked out by itself.
  const uint32_t units = tw_loading_planes(config) * config->plane_dim;
  const uint32_t slice_lines = tw_slice_length(operand) / operand->config.vector_size;
  const double finding =
      (units % slice_lines && slice_lines % units ? TERM(gpu_irregular_clocks) : 0) +
      (operand->global.form == TW_PARTS_APART ? TERM(gpu_apart_clocks) * operand->config.vector_size
       : operand->global.form == TW_EXPANDED  ? TERM(gpu_expanded_clocks)
                                              : 0);
  if (!operand->transfer->fetches) {
    const bool turns = operand->config.stage_layout != operand->global.layout;
    // At an edge each of these has a guard of its own.
    const double guarding =
        has_edge(call) *
        (turns ? TERM(gpu_edge_scatter_clocks) : (line_bytes < 16) * TERM(gpu_single_copy_clocks));
    const double splitting =
        straddles(call, operand, TW_SECTOR_BYTES) * line_bytes * TERM(gpu_split_copy_clocks);
    return lines * ((turns ? TERM(gpu_scatter_clocks) : TERM(gpu_copy_clocks)) + finding +
                    splitting + guarding);
  }
  const double piece_clocks = tw_element_bytes(operand->stage.dtype) < 4 && operand->piece == 1
                                  ? TERM(gpu_narrow_piece_clocks)
                                  : TERM(gpu_piece_clocks);
  const double guarding = has_edge(call) * (operand->alignment < 16) * TERM(gpu_edge_fetch_clocks);
  return lines * (finding + (TERM(gpu_fetch_clocks) + guarding) * loads +
                  piece_clocks * operand->config.vector_size / operand->piece);
}

static double spilling_clocks(const tw_costed_call *call) {
  const tw_kernel *kernel = call->kernel;
  // Intel's compiler needs half of the registers for what it moves ahead.
  const bool is_tight = tw_is_like_intel(call->profile) && !kernel->tile.instruction;
  const double usable = call->profile->unit_registers * (is_tight ? 0.5 : 1);
  const double excess = tw_working_registers(kernel) - usable;
  const bool is_known = (is_tight || !kernel->tile.kind->has_large_fragments) && excess > 0;
  return is_known ? excess * kernel->own.planes * TERM(gpu_spill_clocks) : 0;
}

// One instruction widens an integer to f32, and one widens fp8 for a matrix tile.
static bool takes_decoding(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_dtype dtype = operand->global.dtype;
  if (tw_dtype_is_packed(dtype)) return true;
  if (tw_element_bytes(dtype) > 1 || operand->config.stage_dtype == dtype) return false;
  return tw_dtype_is_float_of(dtype, 8) == !kernel->tile.instruction;
}

static double element_clocks(const tw_costed_call *call, const tw_operand *operand) {
  const tw_number_format *codes = &tw_dtype_info_of(operand->global.dtype)->number;
  if (!takes_decoding(call->kernel, operand)) return operand->is_fetched * TERM(gpu_fetched_clocks);
  const bool becomes_f32 = codes->mantissa_bits && !call->kernel->tile.instruction;
  return TERM(gpu_decode_clocks) + becomes_f32 * TERM(gpu_small_float_clocks) +
         operand->realigns * TERM(gpu_realign_clocks);
}

// For a stage: making numbers of codes, and scaling the sums of each group along k.
static double decoding_clocks(const tw_costed_call *call) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  double clocks = 0;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand *operand = &kernel->operands[side];
    clocks += stage_extent(call, operand) * config->stage_k * element_clocks(call, operand);
    // Lines that land in a stage hold up the lanes that read the other operand's codes.
    if (operand->transfer == &tw_transfer_cp_async && kernel->operands[!side].keeps_blocks)
      clocks += stage_bytes(call, operand) * TERM(gpu_interrupting_clocks);
  }
  if (!kernel->scaling.in_groups) return clocks;
  const double scaled =
      (double)config->stage_m * config->stage_n * config->stage_k / kernel->scaling.group_k;
  const tw_operand *rhs = &kernel->operands[TW_RHS];
  const bool by_column = rhs->sums_take_scales && !rhs->scales_at_end && rhs->scale_span == 1;
  return clocks + scaled * (by_column ? TERM(gpu_column_scale_clocks) : TERM(gpu_scale_clocks));
}

// An instruction that reads the stages by itself reads them for each tile, while they are written.
static double local_clocks(const tw_costed_call *call) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  if (!kernel->tile.kind->reads_boxes) return 0;
  const double lhs_passes = 1 + (double)config->stage_n / config->tile_n;
  const double rhs_passes = 1 + (double)config->stage_m / config->tile_m;
  return (lhs_passes * kernel->operands[TW_LHS].buffer_bytes +
          rhs_passes * kernel->operands[TW_RHS].buffer_bytes) /
         TERM(gpu_local_bytes_per_clock);
}

// What stays the same from wave to wave, for one job.
typedef struct {
  double planes;       // that multiply, in the device's own width
  double multiplying;  // clocks for a stage,
  double issuing, committing, waiting, on_path, in_cache, in_local;
  double loop_length;  // in thousands of multiply-adds
  double elements;
  double cutting;  // clocks for each step along k
} job_terms;

static job_terms job_terms_of(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const tw_operand *lhs = &kernel->operands[TW_LHS];
  const tw_operand *rhs = &kernel->operands[TW_RHS];
  const double rows = TW_MIN(call->m, config->stage_m);
  const double cols = TW_MIN(call->n, config->stage_n);
  const bool fetches =
      tw_kernel_uses_transfer(kernel, &tw_transfer_registers) || kernel->pipeline->reads_in_place;
  const double later_steps = kernel->pipeline->reads_in_place ? kernel->tile.steps - 1 : 0;
  const double issues = issue_clocks(call, lhs) + issue_clocks(call, rhs);
  return (job_terms){
      .planes = (double)config->planes * config->plane_dim / config->consumers /
                TW_MAX(call->profile->plane_dim, 1),
      .multiplying =
          2.0 * config->stage_m * config->stage_n * config->stage_k / call->flops_per_clock +
          decoding_clocks(call),
      .loop_length = kernel->tile.instruction
                         ? 0
                         : 1e-3 * kernel->tile.unit_sums * kernel->tile.unrolled_depth,
      .issuing = spilling_clocks(call) + issues * (has_edge(call) ? 1 + TERM(gpu_edge_cost) : 1),
      // A unit stores the lines that it holds only once they have come.
      .committing = fetches * TERM(gpu_commit_share) * issues,
      .waiting = fetches ? TERM(gpu_fetch_latency) * (1 + later_steps * TERM(gpu_later_step_share))
                         : TERM(gpu_copy_latency) / TW_MAX(config->stages - 1, 1),
      .on_path = path_clocks(call, lhs) + path_clocks(call, rhs),
      .in_cache = cache_clocks(call, lhs) + cache_clocks(call, rhs),
      .in_local = local_clocks(call),
      .elements = rows * cols,
      .cutting = TERM(gpu_slowest_cut_clocks) *
                 (slowest_cut_share(call, geometry, lhs) + slowest_cut_share(call, geometry, rhs)),
  };
}

// One stage of each of a compute unit's jobs, while this share of the compute units is as busy.
static double step_clocks(const tw_costed_call *call, const job_terms *job, double jobs,
                          double busy_share, double depth) {
  const tw_kernel *kernel = call->kernel;
  const double planes = jobs * job->planes;
  // A scheduler with few planes has little to do while one waits, for data or for a long loop's
  // code.
  const double fetching = job->loop_length * TW_MIN(SCHEDULERS / planes, 1);
  const double squared = fetching * fetching;
  const double idling = partly_overlapped(1, TERM(gpu_schedulers) / planes, TERM(gpu_idle_share)) +
                        (kernel->tile.is_async ? 0 : TERM(gpu_lone_plane_cost) / planes) +
                        TERM(gpu_long_loop_cost) * squared * squared;
  const double multiplying = jobs * overlapped(job->multiplying * idling, job->in_local);
  const double working = kernel->own.load_planes ? overlapped(multiplying, jobs * job->issuing)
                                                 : multiplying + jobs * job->issuing * idling;
  const double loading = jobs * TW_MIN(depth / kernel->own.stage_k, 1) * FAMILY(TW_LOAD_COST) *
                         overlapped(job->on_path, busy_share * job->in_cache);
  // With one buffer, a job's own work and its wait take turns.
  const double waiting = job->waiting + job->committing * idling +
                         (kernel->own.stages == 1) * TERM(gpu_serial_share) * working / jobs;
  return overlapped(overlapped(working, loading), waiting) +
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
  const double length = out->layout == TW_COL_MAJOR ? call->m : call->n;
  const bool straddles_sectors = (uint64_t)(length * tw_mean_bytes(out)) % TW_SECTOR_BYTES;
  // The runs that a few lanes store side by side then fill no sector.
  if (!kernel->writer.kind->gathers && straddles_sectors && kernel->tile.instruction) {
    stores +=
        job->elements * tw_mean_bytes(out) *
        (kernel->writer.alignment <= tw_element_bytes(out->dtype) ? TERM(gpu_split_run_cost)
                                                                  : TERM(gpu_straddling_run_cost));
  }
  if (kernel->writer.uses_engine) {
    if ((uint64_t)length % kernel->writer.length)
      stores += job->elements / length * TERM(gpu_cut_store_clocks);
    // The engine stores a slice of a patch at a time, and slowly one that ends within a sector.
    const double slices = job->elements / kernel->writer.length;
    stores += slices * TERM(gpu_sliced_store_clocks);
    if (straddles_sectors)
      stores += job->elements * tw_mean_bytes(out) * TERM(gpu_split_store_clocks) +
                slices * TERM(gpu_straddling_store_clocks);
  }
  if (tw_has_long_epilogue(&kernel->signature)) clocks += sums * TERM(gpu_activation_clocks);
  return jobs * (clocks + stores);
}

// Loading planes fetch the next job's first stages during this one's last.
static bool loads_ahead(const tw_kernel *kernel) {
  return !kernel->sync.is_collective && kernel->own.persistent;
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
      steps * step_clocks(call, job, jobs, busy_share, depth) +
      ends_slowly * kernel->tile.steps * kernel->tile.fragment_bytes * TERM(gpu_guarded_clocks) +
      jobs * job->cutting * depth +
      jobs * TERM(gpu_cut_load_clocks) *
          (cut_slices(call, &kernel->operands[TW_LHS], depth) +
           cut_slices(call, &kernel->operands[TW_RHS], depth)) +
      jobs * TERM(gpu_void_load_clocks) *
          (void_slices(call, &kernel->operands[TW_LHS], depth) +
           void_slices(call, &kernel->operands[TW_RHS], depth));
  const double writing = writing_clocks(call, job, jobs, is_partial);
  const double starting = loads_ahead(kernel) ? 0 : TERM(gpu_start_clocks);
  // Work-groups or consumers that share a compute unit multiply while another writes.
  const double sharers = groups * config->consumers;
  const double alone = starting + multiplying + writing;
  if (sharers < 2 || waves < 2) return waves * alone;
  return alone + (waves - 1) *
                     partly_overlapped(
                         multiplying, config->consumers > 1 ? alone / 2 : starting + writing,
                         config->consumers > 1 ? TERM(gpu_turn_share) : TERM(gpu_neighbour_share));
}

// A kernel whose registers have no cap may not reach its occupancy.
static double resident_groups(const tw_kernel *kernel) {
  // Intel gives every plane the same registers, whatever it needs.
  enum { INTEL_PLANES = 32 };
  if (kernel->is_on_intel)
    return ceil((double)INTEL_PLANES * kernel->own.plane_dim / kernel->units);
  const double share = (double)tw_register_budget(kernel) / tw_working_registers(kernel);
  if (share >= 1 || tw_register_cap(kernel)) return kernel->own.occupancy;
  return TW_MAX(floor(share * kernel->own.occupancy), 1);
}

static double jobs_clocks(const tw_costed_call *call, const job_terms *job, double groups,
                          double depth, bool is_partial) {
  if (groups == 0) return 0;
  const double units = call->profile->compute_units;
  const double occupancy = resident_groups(call->kernel);
  const double each = ceil(groups / units);
  const double waves = floor(each / occupancy);
  const double rest = each - waves * occupancy;
  const double busy_share = groups / TW_MAX(each * units, 1);
  return (waves > 0 ? waves_clocks(call, job, waves, occupancy, busy_share, depth, is_partial)
                    : 0) +
         (rest > 0 ? waves_clocks(call, job, 1, rest, busy_share, depth, is_partial) : 0);
}

// Of a block narrower than its seed's, more work-groups fit than were meant to. The parts of the
// last blocks then start beside the first wave, and some compute unit gets one whole block too
// many.
static double crowding_clocks(const tw_costed_call *call, const job_terms *job,
                              const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const bool has_room =
      kernel->own.occupancy > 1 && kernel->tile.partition_n < call->family->seed->partition_n;
  if (!has_room || kernel->own.persistent || !geometry->whole_blocks || geometry->parts == 1)
    return 0;
  return TERM(gpu_crowding_share) * waves_clocks(call, job, 1, 1, 1, call->k, false);
}

static double operand_bytes(const tw_costed_call *call, tw_side side, const tw_operand_class *as) {
  return call->matrices[side] * (side == TW_LHS ? call->m : call->n) * call->k * tw_mean_bytes(as);
}

// The host launches as many blocks as groups can need. About so many of them find work, if the
// groups' rows vary as they do where each picks its group at random.
static double busy_blocks(const tw_costed_call *call, const tw_geometry *geometry) {
  static const double DEVIATIONS[] = {-1.28, -0.52, 0, 0.52, 1.28};  // each of a fifth of them
  const tw_kernel *kernel = call->kernel;
  if (!tw_is_grouped(&kernel->signature) || geometry->parts > 1) return geometry->whole_blocks;
  const double rows = kernel->own.swap ? call->n : call->m;
  const double cols = kernel->own.swap ? call->m : call->n;
  const double spread = call->batches > 1 ? sqrt(rows) : 0;
  const size_t count = TW_COUNT(DEVIATIONS);
  double down = 0;
  for (size_t nth = 0; nth < count; nth++)
    down += ceil(TW_MAX(rows + DEVIATIONS[nth] * spread + 0.5, 0) / kernel->config.stage_m);
  const double blocks = call->batches * ceil(cols / kernel->config.stage_n);
  return TW_MIN(blocks * down / (double)count, geometry->whole_blocks);
}

// A block of one row serves a product of many rows and columns only by reading all of Rhs for each.
// No such kernel has been the best, so the timings say little about them.
static double rereading_factor(const tw_costed_call *call) {
  enum { FEW = 16 };
  return call->kernel->own.stage_m == 1 && call->m > FEW && call->n > FEW ? 2 : 1;
}

static double matmul_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const double hertz = call->profile->clock_mhz * 1e6;
  const job_terms job = job_terms_of(call, geometry);
  const double blocks = busy_blocks(call, geometry);
  const double clocks =
      jobs_clocks(call, &job, ceil(blocks / kernel->own.teams), call->k, false) +
      jobs_clocks(call, &job, geometry->jobs - geometry->whole_blocks, geometry->part_k, true) +
      crowding_clocks(call, &job, geometry);
  const double outputs = call->batches * call->m * call->n;
  // Blocks of several rows that read Rhs in place drift apart, so that the cache serves them less.
  const bool rereads =
      kernel->pipeline->reads_in_place && kernel->own.stage_m > 1 && call->m > kernel->own.stage_m;
  double read = 0;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    read += operand_bytes(call, side, &kernel->operands[side].global) *
            (side == TW_RHS && rereads ? 1 + REREAD_SHARE : 1) /
            (geometry->streams >> side & 1 ? TERM(gpu_stream_share) : TERM(gpu_read_share));
  }
  const double memory =
      (read + outputs * tw_mean_bytes(&kernel->own_signature.out) / TERM(gpu_write_share)) /
      (call->profile->bandwidth_gb_per_s * 1e9);
  // Only the largest matrix instructions draw enough to slow the clock, the more so in small
  // blocks. Blocks that leave room for fewer than four stages lose again what they save.
  const tw_operand *lhs = &kernel->operands[TW_LHS];
  const double lhs_share = tw_mean_bytes(&lhs->global) / tw_element_bytes(lhs->config.stage_dtype);
  const double traffic = lhs->keeps_blocks
                             ? 1.0 / kernel->own.stage_m + lhs_share / kernel->own.stage_n
                             : (1.0 / kernel->own.stage_m + 1.0 / kernel->own.stage_n) * 4 /
                                   TW_MIN(kernel->own.stages, 4);
  // Past an edge there are zeros, which draw little. Past a group there are other rows.
  const double drawing = tw_is_grouped(&kernel->signature)
                             ? TW_MAX(blocks * kernel->own.stage_m * kernel->own.stage_n, outputs)
                             : outputs;
  const double power = kernel->tile.kind->partition_planes > 1
                           ? 2 * drawing * call->k / call->peak_flops_per_clock /
                                 call->profile->compute_units / TERM(gpu_power_share) *
                                 (1 + traffic * TERM(gpu_traffic_cost))
                           : 0;
  const double starting = (kernel->sync.early_stages ? TERM(gpu_early_start_clocks)
                           : tw_engine_loads(kernel) ? TERM(gpu_tensor_map_clocks)
                                                     : 0) +
                          loads_ahead(kernel) * TERM(gpu_start_clocks);
  return starting / hertz +
         partly_overlapped(overlapped(rereading_factor(call) * clocks, power) / hertz, memory,
                           TERM(gpu_memory_share));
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
         overlapped(bytes / (call->profile->bandwidth_gb_per_s * 1e9 * TERM(gpu_pack_share)),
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
  const double work =
      bytes / TERM(gpu_reduce_bytes_per_clock) + groups * TERM(gpu_reduce_group_clocks);
  return (TERM(gpu_reduce_clocks) +
          ceil((double)geometry->parts / geometry->reduce_ways) * TERM(gpu_part_clocks) +
          work / call->profile->compute_units) /
         (call->profile->clock_mhz * 1e6);
}

double tw_gpu_host_seconds(const tw_profile *profile, size_t launches) {
  return 1e-6 * (tw_cost_of(profile, TW_TERM_gpu_call_microseconds) +
                 tw_cost_of(profile, TW_TERM_gpu_launch_microseconds) * (double)launches);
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
  const double host = tw_gpu_host_seconds(call->profile, geometry->launch_count);
  return TW_MAX(device, host) + TERM(gpu_host_share) * TW_MIN(device, host);
}
