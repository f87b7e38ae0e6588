#include "select/cpu_cost.h"

#include "slots/tile.h"

// Bringing in one row or column of an operand costs about as much as so many sums.
static const double DIRECT_SLICE_SUMS = 8;
static const double STAGED_SLICE_SUMS = 24;
static const double RUN_SUMS = 200;  // for starting a run of memory at each step of k
// Taking a job costs as much as so many products in f32, and a core may start later by so many.
static const double JOB_PRODUCTS = 5e4;
static const double LATE_START_PRODUCTS = 4e6;
static const double SLOWEST_CORE_LAG = 0.15;  // of a job
static const double PAGE_BYTES = 4096;
static const double CACHE_WAYS = 16;
static const double CORE_CACHE_BYTES = 1 << 20;

// Clocks for each element that a job brings in, by packing it or by reading it in place.
static double loading_clocks(const tw_costed_call *call, tw_side side) {
  const tw_operand *operand = &call->kernel->operands[side];
  const double words = tw_element_bytes(call->kernel->sum_dtype) / 4.0;
  if (!operand->transfer->has_stage) {
    const bool along_k = tw_k_is_contiguous(side, operand->global.layout);
    return words * (along_k ? TERM(cpu_along_k_clocks) : TERM(cpu_across_k_clocks));
  }
  if (operand->config.stage_layout != operand->global.layout)
    return words * TERM(cpu_transpose_clocks);
  return words * TERM(cpu_copy_clocks) + TERM(cpu_line_clocks) / operand->config.vector_size;
}

// The same for making numbers of a packed type's codes, or only bytes of them.
static double decoding_clocks(const tw_costed_call *call, tw_side side) {
  const tw_operand *operand = &call->kernel->operands[side];
  if (!tw_dtype_is_packed(operand->global.dtype)) return 0;
  if (call->kernel->tile.kind->reads_spans) return TERM(cpu_unpack_clocks);
  if (operand->transfer->has_stage) return TERM(cpu_staged_decode_clocks);
  // A short line takes as many instructions as a long one.
  return TERM(cpu_decode_clocks) * 16 / operand->config.vector_size;
}

// How much of an array of this size lies beyond a core's own caches.
static double far_share(double bytes) { return bytes / (bytes + CORE_CACHE_BYTES); }

// What a job loses to an operand that is far. Most of that is at the start of each run of memory,
// the more so the fewer of them share a page.
static double waiting_clocks(const tw_costed_call *call, tw_side side, double outer, double depth) {
  const tw_kernel *kernel = call->kernel;
  const tw_operand *operand = &kernel->operands[side];
  const bool along_k = tw_k_is_contiguous(side, operand->global.layout);
  const double extent = side == TW_LHS ? call->m : call->n, each = tw_mean_bytes(&operand->global);
  const double runs = kernel->tile.kind->minds_edges ? ceil(depth / kernel->own.stage_k) : 1;
  const double slices = along_k ? outer * runs : depth;
  const double pages = slices * fmin((along_k ? call->k : extent) * each / PAGE_BYTES, 1);
  double clocks = operand->transfer->has_stage ? pages * TERM(cpu_packed_page_clocks)
                  : along_k                    ? slices * TERM(cpu_direct_slice_clocks)
                                               : pages * TERM(cpu_direct_page_clocks);
  // Tiles of short vectors prefetch nothing, and so wait wherever a stage cuts a slice.
  if (along_k && call->family->seed->short_vectors)
    clocks += (slices - outer) * TERM(cpu_cut_slice_clocks);
  return (clocks + outer * depth * each * TERM(cpu_far_byte_clocks)) *
         far_share(extent * call->k * call->batches * each);
}

static double writing_clocks(const tw_costed_call *call, double rows, double cols) {
  const tw_operand_class *out = &call->kernel->own_signature.out;
  if (out->layout == TW_ROW_MAJOR)
    return rows * (cols * TERM(cpu_write_clocks) + TERM(cpu_row_clocks));
  const double far = far_share(call->m * call->n * call->batches * tw_mean_bytes(out));
  // Slices at such a pitch fall into the same few sets of the cache, and evict each other.
  const bool collide = fmod(call->m * tw_mean_bytes(out), PAGE_BYTES / 2) == 0 &&
                       fmin(call->kernel->own.tile_n, call->n) > CACHE_WAYS;
  return rows * fmin(cols, call->n) *
         (TERM(cpu_scattered_write_clocks) + far * TERM(cpu_far_scatter_clocks) +
          collide * TERM(cpu_colliding_scatter_clocks));
}

// A core skips what lies beyond an edge. Over several rounds the mean block sets the time, and
// otherwise the largest does.
static double job_extent(double extent, double block, uint32_t step, bool evens_out) {
  const double padded = (double)tw_round_up((uint64_t)extent, step);
  return evens_out ? padded / ceil(extent / block) : fmin(padded, block);
}

// Products of bytes take codes of more than 6 bits a nibble at a time.
static double passes(const tw_kernel *kernel) {
  if (!kernel->tile.kind->reads_spans) return 1;
  const tw_ggml_format *format = tw_dtype_info_of(kernel->operands[TW_RHS].global.dtype)->ggml;
  return format->highest_code - format->lowest_code < 64 ? 1 : 2;
}

static double job_clocks(const tw_costed_call *call, double rows, double cols, double depth) {
  const tw_kernel *kernel = call->kernel;
  const tw_config *config = &kernel->own;
  const double stages = ceil(depth / config->stage_k);
  const double padded_depth = kernel->tile.kind->minds_edges ? depth : stages * config->stage_k;
  const double tiles = rows / config->tile_m * ceil(cols / config->tile_n);
  const double multiplying =
      2 * rows * cols * padded_depth * passes(kernel) / call->flops_per_clock;
  // Sums leave the registers after each stage.
  const double spilling =
      kernel->tile.kind->minds_edges ? tiles * stages * TERM(cpu_tile_clocks) : 0;
  // Rows and columns that only pad a tile are not in memory.
  const double real_rows = fmin(rows, call->m), real_cols = fmin(cols, call->n);
  const double loading = depth * (real_rows * loading_clocks(call, TW_LHS) +
                                  real_cols * loading_clocks(call, TW_RHS)) +
                         waiting_clocks(call, TW_LHS, real_rows, depth) +
                         waiting_clocks(call, TW_RHS, real_cols, depth);
  const double decoding =
      depth * (rows * decoding_clocks(call, TW_LHS) + cols * decoding_clocks(call, TW_RHS));
  const double writing = writing_clocks(call, real_rows, cols);
  return TERM(cpu_job_clocks) * FAMILY(TW_JOB_COST) + multiplying + decoding +
         spilling * FAMILY(TW_STEP_COST) + loading * FAMILY(TW_LOAD_COST) +
         writing * FAMILY(TW_STORE_COST);
}

// What a late or slow core adds to the time. The others can take over its work only in whole jobs,
// and the more cores there are, the likelier it is that one is slow.
static double left_to_latecomer(double job, double lateness, uint32_t cores) {
  if (cores < 2) return 0;
  return job * (lateness / (job + lateness) + SLOWEST_CORE_LAG * (1 - 2.0 / cores));
}

// Each further row of blocks reads Rhs again, from memory if the last cache does not hold it.
static double memory_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_profile *profile = call->profile;
  const double bytes = call->n * call->k * tw_mean_bytes(&call->kernel->operands[TW_RHS].global);
  const double missed = bytes * bytes / (bytes + 1024.0 * profile->cache_kib + 1);
  const double again = call->batches * (ceil(call->m / geometry->block_m) - 1) * missed;
  return TERM(cpu_memory_cost) * (tw_memory_seconds(call) + again / (profile->bandwidth_gb_per_s *
                                                                     1e9 * TW_USABLE_BANDWIDTH));
}

double tw_cpu_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const double cores = call->profile->compute_units;
  const bool evens_out = geometry->jobs > 2 * cores;
  const double rows = job_extent(call->m, geometry->block_m, kernel->own.tile_m, evens_out);
  const double cols = job_extent(call->n, geometry->block_n, kernel->tile.sum_run, evens_out);
  double job = job_clocks(call, rows, cols, call->k);
  double clocks = ceil(geometry->whole_blocks / cores) * job;
  const double split_jobs = geometry->jobs - geometry->whole_blocks;
  if (split_jobs > 0) {
    job = job_clocks(call, rows, cols, geometry->part_k);
    clocks += ceil(split_jobs / cores) * (job + rows * cols * TERM(cpu_reduce_clocks));
  }
  clocks += left_to_latecomer(job, TERM(cpu_late_start_clocks), call->profile->compute_units);
  const double busy_share = fmax(fmin(geometry->jobs / cores, 1), 1 / cores);
  const double launches = (double)geometry->launch_count;
  // Each launch wakes every core, one after another.
  return tw_overlapped(clocks / (call->profile->clock_mhz * 1e6),
                       memory_seconds(call, geometry) / busy_share) +
         TERM(cpu_launches_to_wake) * (1 + cores) / 2 * TW_LAUNCH_SECONDS * launches;
}

// A block starts at a whole step, a whole line and a whole byte.
static uint32_t block_step(const tw_operand *operand, uint32_t tile) {
  const bool along_k = tw_k_is_contiguous(operand->side, operand->global.layout);
  const uint32_t line = along_k ? 1
                                : TW_MAX(operand->config.vector_size,
                                         tw_dtype_info_of(operand->moved_dtype)->block_elements);
  while (tile % line) tile *= 2;
  return tile;
}

// The time of the busiest core, in blocks. Only the last round's are split along k.
static double rounds_of(uint64_t blocks, uint32_t parts, uint32_t cores) {
  const uint64_t whole_rounds = (blocks - 1) / cores, last = blocks - whole_rounds * cores;
  return (double)whole_rounds + (double)tw_ceil_div(last * parts, cores) / parts;
}

// Cuts each side again and again, and keeps the cut whose busiest core does the least.
void tw_balance_blocks(const tw_kernel *kernel, uint32_t m, uint32_t n, uint32_t k,
                       uint32_t batches, uint32_t *best_m, uint32_t *best_n) {
  const double row_cost =
      kernel->operands[TW_LHS].transfer->has_stage ? STAGED_SLICE_SUMS : DIRECT_SLICE_SUMS;
  const double col_cost =
      kernel->operands[TW_RHS].transfer->has_stage ? STAGED_SLICE_SUMS : DIRECT_SLICE_SUMS;
  const tw_config *config = &kernel->own;
  const uint32_t step_m = block_step(&kernel->operands[TW_LHS], config->tile_m);
  const uint32_t step_n = block_step(&kernel->operands[TW_RHS], kernel->tile.sum_run);
  const uint32_t parts =
      tw_or_one((uint32_t)TW_MIN(config->split_k, tw_ceil_div(k, config->stage_k)));
  const uint64_t fewest_rows = tw_ceil_div(m, config->stage_m);
  const uint64_t fewest_cols = tw_ceil_div(n, config->stage_n);
  const uint32_t cuts = TW_MIN(kernel->compute_units, 16);
  const uint32_t stride = (uint32_t)tw_ceil_div(kernel->compute_units, 256);
  const double sums_per_product = 4.0 / tw_element_bytes(kernel->sum_dtype) / tw_or_one(k);
  const double lateness = LATE_START_PRODUCTS * sums_per_product;
  const bool cuts_runs = !tw_k_is_contiguous(TW_RHS, kernel->operands[TW_RHS].global.layout);
  const double job_cost = JOB_PRODUCTS * sums_per_product + (cuts_runs ? RUN_SUMS : 0);
  double best = 0;
  for (uint64_t rows = fewest_rows; rows < fewest_rows + (uint64_t)cuts * stride; rows += stride) {
    const uint32_t block_m =
        (uint32_t)TW_MIN(tw_round_up(tw_ceil_div(m, rows), step_m), config->stage_m);
    for (uint64_t cols = fewest_cols; cols < fewest_cols + (uint64_t)cuts * stride;
         cols += stride) {
      const uint32_t block_n =
          (uint32_t)TW_MIN(tw_round_up(tw_ceil_div(n, cols), step_n), config->stage_n);
      const uint64_t blocks = tw_ceil_div(m, block_m) * tw_ceil_div(n, block_n) * batches;
      const double job =
          (double)block_m * block_n + row_cost * block_m + col_cost * block_n + job_cost;
      const double work = rounds_of(blocks, parts, tw_or_one(kernel->compute_units)) * job +
                          left_to_latecomer(job / parts, lateness, kernel->compute_units);
      if (best == 0 || work < best) {
        best = work;
        *best_m = block_m;
        *best_n = block_n;
      }
      if (block_n <= step_n) break;
    }
    if (block_m <= step_m) break;
  }
}
