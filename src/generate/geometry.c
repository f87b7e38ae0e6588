// Cuts a problem into jobs, and sizes the launches and the workspace.
#include "base/numbers.h"
#include "generate/launch.h"
#include "slots/slots.h"

enum { TENSOR_MAPS_BYTES = 3 * 128, REDUCE_LOADS_IN_FLIGHT = 8 };

const char *tw_kernel_entry_name(const tw_kernel *kernel, size_t nth) {
  return nth == 0 ? "matmul" : nth == 1 && kernel->own.split_k ? "reduce" : NULL;
}

uint32_t tw_partial_bytes(const tw_kernel *kernel) {
  const uint64_t sums = (uint64_t)kernel->own.stage_m * kernel->own.stage_n;
  return (uint32_t)tw_round_up(sums * tw_element_bytes(kernel->sum_dtype), TW_WORKSPACE_ALIGNMENT);
}

// A block starts at a whole tile, a whole line and a whole byte.
static uint32_t block_granule(const tw_operand *operand, uint32_t tile) {
  const bool along_k = tw_k_is_contiguous(operand->side, operand->global.layout);
  const uint32_t line = along_k ? 1
                                : TW_MAX(operand->config.vector_size,
                                         tw_dtype_info_of(operand->global.dtype)->block_elements);
  while (tile % line) tile *= 2;
  return tile;
}

// A tile that minds the edges can take any block up to its stage, so a CPU's cores get even shares:
// cut the longer side again and again, and keep the cut whose busiest core does the least.
static void balance_blocks(const tw_kernel *kernel, uint32_t m, uint32_t n, uint32_t batches,
                           tw_geometry *geometry) {
  // Bringing in one row or column of an operand costs about as much as so many sums.
  const double row_cost = kernel->operands[TW_LHS].transfer == TW_TRANSFER_NONE ? 8 : 24;
  const double col_cost = kernel->operands[TW_RHS].transfer == TW_TRANSFER_NONE ? 8 : 24;
  const tw_config *config = &kernel->own;
  const uint32_t granule_m = block_granule(&kernel->operands[TW_LHS], config->tile_m);
  const uint32_t granule_n = block_granule(&kernel->operands[TW_RHS], config->tile_n);
  const uint64_t fewest_rows = tw_ceil_div(m, config->stage_m);
  const uint64_t fewest_cols = tw_ceil_div(n, config->stage_n);
  const uint32_t cuts = TW_MIN(kernel->compute_units, 16);
  const uint32_t stride = (uint32_t)tw_ceil_div(kernel->compute_units, 256);
  double best = 0;
  for (uint64_t rows = fewest_rows; rows < fewest_rows + (uint64_t)cuts * stride; rows += stride) {
    const uint32_t block_m =
        (uint32_t)TW_MIN(tw_round_up(tw_ceil_div(m, rows), granule_m), config->stage_m);
    for (uint64_t cols = fewest_cols; cols < fewest_cols + (uint64_t)cuts * stride;
         cols += stride) {
      const uint32_t block_n =
          (uint32_t)TW_MIN(tw_round_up(tw_ceil_div(n, cols), granule_n), config->stage_n);
      const uint64_t blocks = tw_ceil_div(m, block_m) * tw_ceil_div(n, block_n) * batches;
      const double work = (double)tw_ceil_div(blocks, kernel->compute_units) *
                          ((double)block_m * block_n + row_cost * block_m + col_cost * block_n);
      if (best == 0 || work < best) {
        best = work;
        geometry->block_m = block_m;
        geometry->block_n = block_n;
      }
      if (block_n <= granule_n) break;
    }
    if (block_m <= granule_m) break;
  }
}

static void plan_reduce(const tw_kernel *kernel, uint32_t m, uint32_t n, uint64_t blocks,
                        tw_geometry *geometry) {
  const uint64_t runs = TW_MIN(m, geometry->block_m) *
                        tw_ceil_div(TW_MIN(n, geometry->block_n), kernel->tile.sum_run);
  const uint32_t units = kernel->reduce_units;
  uint32_t ways = 1;
  while (ways * REDUCE_LOADS_IN_FLIGHT < geometry->parts && units % (ways * 16) == 0) ways *= 2;
  geometry->reduce_ways = ways;
  geometry->launches[geometry->launch_count++] =
      (tw_launch){"reduce", {tw_ceil_div(runs, units / ways) * units, blocks}, {units, 1}};
}

tw_status tw_geometry_of(const tw_kernel *kernel, const tw_workload *workload,
                         tw_geometry *geometry, tw_error *error) {
  const tw_config *config = &kernel->own;
  const uint32_t m = config->swap ? workload->n : workload->m;
  const uint32_t n = config->swap ? workload->m : workload->n;
  tw_geometry_empty(kernel, geometry);
  geometry->launch_count = 1;
  if (m == 0 || n == 0 || workload->batches == 0) return TW_OK;
  if (kernel->tile.minds_edges && config->planes == 1)
    balance_blocks(kernel, m, n, workload->batches, geometry);
  const uint64_t matrix_blocks =
      tw_ceil_div(m, geometry->block_m) * tw_ceil_div(n, geometry->block_n);
  if (matrix_blocks > TW_MAX_EXTENT / workload->batches) {
    return TW_FAIL(error, TW_UNSUPPORTED,
                   "stages of %u x %u cut the output into more than %u blocks; use larger ones",
                   kernel->config.stage_m, kernel->config.stage_n, TW_MAX_EXTENT);
  }
  const uint64_t blocks = matrix_blocks * workload->batches;
  const uint64_t wave = (uint64_t)kernel->compute_units * config->occupancy;
  const uint64_t steps = tw_ceil_div(workload->k, config->stage_k);
  uint64_t split_blocks = 0;
  if (config->split_k > 1 && steps > 1) {
    const uint64_t part_steps = tw_ceil_div(steps, config->split_k);
    geometry->part_k = (uint32_t)part_steps * config->stage_k;
    geometry->parts = (uint32_t)tw_ceil_div(steps, part_steps);
    split_blocks = (blocks - 1) % wave + 1;
    plan_reduce(kernel, m, n, split_blocks, geometry);
  }
  geometry->whole_blocks = (uint32_t)(blocks - split_blocks);
  geometry->jobs = (uint32_t)(geometry->whole_blocks + split_blocks * geometry->parts);
  uint64_t groups = tw_ceil_div(geometry->jobs, config->teams);
  if (config->persistent) groups = TW_MIN(groups, wave);
  geometry->launches[0].global_size[0] = groups * kernel->units;
  geometry->workspace_bytes = split_blocks * geometry->parts * tw_partial_bytes(kernel) +
                              (tw_kernel_uses_tensor_maps(kernel) ? groups * TENSOR_MAPS_BYTES : 0);
  return TW_OK;
}

void tw_geometry_empty(const tw_kernel *kernel, tw_geometry *geometry) {
  *geometry = (tw_geometry){
      .launches = {{"matmul", {kernel->units, 1}, {kernel->units, 1}},
                   {"reduce", {kernel->reduce_units, 1}, {kernel->reduce_units, 1}}},
      .launch_count = kernel->own.split_k ? 2 : 1,
      .block_m = kernel->own.stage_m,
      .block_n = kernel->own.stage_n,
      .parts = 1,
      .reduce_ways = 1,
  };
}
