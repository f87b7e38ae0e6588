#include "slots/geometry.h"

#include "base/numbers.h"
#include "problem/problem.h"

enum { REDUCE_LOADS_IN_FLIGHT = 8 };

// Beside a caller's epilogue, they take names that it may not use.
const char *tw_kernel_entry_name(const tw_kernel *kernel, size_t nth) {
  static const char *const NAMES[2][TW_MAX_LAUNCHES] = {{"matmul", "reduce"},
                                                        {"tilewright_matmul", "tilewright_reduce"}};
  const size_t count = kernel->own.split_k ? 2 : 1;
  return nth < count ? NAMES[kernel->signature.has_epilogue_source != 0][nth] : NULL;
}

uint32_t tw_partial_bytes(const tw_kernel *kernel) {
  const uint64_t sums = (uint64_t)kernel->own.stage_m * kernel->own.stage_n;
  return (uint32_t)tw_round_up(sums * tw_element_bytes(kernel->sum_dtype), TW_WORKSPACE_ALIGNMENT);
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
      (tw_launch){tw_kernel_entry_name(kernel, 1),
                  {tw_ceil_div(runs, units / ways) * units, blocks},
                  {units, 1}};
}

tw_status tw_geometry_of_blocks(const tw_kernel *kernel, const tw_workload *workload,
                                uint32_t block_m, uint32_t block_n, tw_geometry *geometry,
                                tw_error *error) {
  const tw_config *config = &kernel->own;
  const uint32_t m = config->swap ? workload->n : workload->m;
  const uint32_t n = config->swap ? workload->m : workload->n;
  tw_geometry_empty(kernel, geometry);
  geometry->launch_count = 1;
  if (m == 0 || n == 0 || workload->batches == 0) return TW_OK;
  geometry->block_m = block_m;
  geometry->block_n = block_n;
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
  geometry->workspace_bytes =
      split_blocks * geometry->parts * tw_partial_bytes(kernel) +
      (tw_kernel_uses_tensor_maps(kernel) ? groups * TW_TENSOR_MAPS * TW_TENSOR_MAP_BYTES : 0);
  return TW_OK;
}

void tw_geometry_empty(const tw_kernel *kernel, tw_geometry *geometry) {
  *geometry = (tw_geometry){
      .launches = {{tw_kernel_entry_name(kernel, 0), {kernel->units, 1}, {kernel->units, 1}},
                   {tw_kernel_entry_name(kernel, 1),
                    {kernel->reduce_units, 1},
                    {kernel->reduce_units, 1}}},
      .launch_count = kernel->own.split_k ? 2 : 1,
      .block_m = kernel->own.stage_m,
      .block_n = kernel->own.stage_n,
      .parts = 1,
      .reduce_ways = 1,
  };
}
