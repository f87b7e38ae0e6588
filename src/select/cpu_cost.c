#include "select/cpu_cost.h"

#include "slots/tile.h"

// Bringing in one row or column of an operand costs about as much as so many sums.
static const double DIRECT_SLICE_SUMS = 8;
static const double STAGED_SLICE_SUMS = 24;

// Clocks for each element that a CPU core packs into a stage.
static double packing_clocks(const tw_costed_call *call, const tw_operand *operand) {
  if (!operand->transfer->has_stage) return 0;
  return operand->config.stage_layout == operand->global.layout ? TERM(cpu_copy_clocks)
                                                                : TERM(cpu_transpose_clocks);
}

// Clocks for each row and step of k, where a narrow Rhs ends in a tile that is read by elements.
static double edge_clocks(const tw_costed_call *call) {
  const tw_config *config = &call->kernel->own;
  const bool is_cut = call->n < 2 * config->tile_n && fmod(call->n, config->tile_n) > 0;
  const bool is_direct = !call->kernel->operands[TW_RHS].transfer->has_stage;
  if (!call->kernel->tile.kind->minds_edges || !is_cut || !is_direct) return 0;
  return TERM(cpu_edge_element_clocks) * config->tile_n / config->tile_m;
}

// A core skips the tiles beyond an edge. Over several rounds the mean block sets the time, and
// otherwise the largest does.
static double job_extent(double extent, double block, uint32_t tile, bool evens_out) {
  const double padded = (double)tw_round_up((uint64_t)extent, tile);
  return evens_out ? padded / ceil(extent / block) : fmin(padded, block);
}

double tw_cpu_seconds(const tw_costed_call *call, const tw_geometry *geometry) {
  const tw_kernel *kernel = call->kernel;
  const double cores = call->profile->compute_units;
  const bool evens_out = geometry->jobs > 2 * cores;
  const double rows = job_extent(call->m, geometry->block_m, kernel->own.tile_m, evens_out);
  const double cols = job_extent(call->n, geometry->block_n, kernel->own.tile_n, evens_out);
  const double depth = geometry->parts > 1 ? geometry->part_k : call->k;
  const double padded_depth = kernel->tile.kind->minds_edges
                                  ? depth
                                  : (double)tw_round_up((uint64_t)depth, kernel->own.stage_k);
  const double write_clocks = kernel->own_signature.out.layout == TW_COL_MAJOR
                                  ? TERM(cpu_scattered_write_clocks)
                                  : TERM(cpu_write_clocks);
  // Sums leave the registers after each stage, and a small block writes memory in short runs.
  const double sum_clocks =
      TERM(cpu_sum_spill_clocks) * ceil(depth / kernel->own.stage_k) + TERM(cpu_row_clocks) / cols;
  const double job = TERM(cpu_job_clocks) + rows * cols * sum_clocks +
                     2 * rows * cols * padded_depth / call->flops_per_clock +
                     rows * cols * write_clocks + rows * depth * edge_clocks(call) +
                     depth * (rows * packing_clocks(call, &kernel->operands[TW_LHS]) +
                              cols * packing_clocks(call, &kernel->operands[TW_RHS]));
  const double rounds = ceil(geometry->whole_blocks / cores) * (depth > 0 ? call->k / depth : 1) +
                        ceil((geometry->jobs - geometry->whole_blocks) / cores);
  const double busy_share = fmin(geometry->jobs / cores, 1);
  return tw_overlapped(rounds * job / (call->profile->clock_mhz * 1e6),
                       tw_memory_seconds(call) / fmax(busy_share, 1 / cores)) +
         TERM(cpu_launches_to_wake) * TW_LAUNCH_SECONDS * (double)geometry->launch_count;
}

// A block starts at a whole tile, a whole line and a whole byte.
static uint32_t block_step(const tw_operand *operand, uint32_t tile) {
  const bool along_k = tw_k_is_contiguous(operand->side, operand->global.layout);
  const uint32_t line = along_k ? 1
                                : TW_MAX(operand->config.vector_size,
                                         tw_dtype_info_of(operand->moved_dtype)->block_elements);
  while (tile % line) tile *= 2;
  return tile;
}

// Cuts each side again and again, and keeps the cut whose busiest core does the least.
void tw_balance_blocks(const tw_kernel *kernel, uint32_t m, uint32_t n, uint32_t batches,
                       uint32_t *best_m, uint32_t *best_n) {
  const double row_cost =
      kernel->operands[TW_LHS].transfer->has_stage ? STAGED_SLICE_SUMS : DIRECT_SLICE_SUMS;
  const double col_cost =
      kernel->operands[TW_RHS].transfer->has_stage ? STAGED_SLICE_SUMS : DIRECT_SLICE_SUMS;
  const tw_config *config = &kernel->own;
  const uint32_t step_m = block_step(&kernel->operands[TW_LHS], config->tile_m);
  const uint32_t step_n = block_step(&kernel->operands[TW_RHS], config->tile_n);
  const uint64_t fewest_rows = tw_ceil_div(m, config->stage_m);
  const uint64_t fewest_cols = tw_ceil_div(n, config->stage_n);
  const uint32_t cuts = TW_MIN(kernel->compute_units, 16);
  const uint32_t stride = (uint32_t)tw_ceil_div(kernel->compute_units, 256);
  double best = 0;
  for (uint64_t rows = fewest_rows; rows < fewest_rows + (uint64_t)cuts * stride; rows += stride) {
    const uint32_t block_m =
        (uint32_t)TW_MIN(tw_round_up(tw_ceil_div(m, rows), step_m), config->stage_m);
    for (uint64_t cols = fewest_cols; cols < fewest_cols + (uint64_t)cuts * stride;
         cols += stride) {
      const uint32_t block_n =
          (uint32_t)TW_MIN(tw_round_up(tw_ceil_div(n, cols), step_n), config->stage_n);
      const uint64_t blocks = tw_ceil_div(m, block_m) * tw_ceil_div(n, block_n) * batches;
      const double work = (double)tw_ceil_div(blocks, kernel->compute_units) *
                          ((double)block_m * block_n + row_cost * block_m + col_cost * block_n);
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
