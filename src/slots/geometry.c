#include "slots/geometry.h"

#include "base/numbers.h"
#include "problem/problem.h"
#include "slots/pack.h"

enum { REDUCE_UNIT_PARTS = 4, REDUCE_UNIT_BYTES = 64 };

// Beside a caller's epilogue, they take names that it may not use.
const char *tw_kernel_entry_name(const tw_kernel *kernel, tw_entry entry) {
  static const char *const NAMES[2][TW_ENTRY_COUNT] = {
      {"pack", "matmul", "reduce"}, {"tilewright_pack", "tilewright_matmul", "tilewright_reduce"}};
  const bool exists[TW_ENTRY_COUNT] = {tw_has_pack(&kernel->own), true, kernel->own.split_k > 0};
  return exists[entry] ? NAMES[kernel->signature.has_epilogue_source != 0][entry] : NULL;
}

uint32_t tw_partial_bytes(const tw_kernel *kernel) {
  const uint64_t sums = (uint64_t)kernel->own.stage_m * kernel->own.stage_n;
  return (uint32_t)tw_round_up(sums * tw_element_bytes(kernel->sum_dtype), TW_WORKSPACE_ALIGNMENT);
}

uint32_t tw_split_step(const tw_kernel *kernel) {
  return kernel->own.stage_k * (kernel->operands[TW_LHS].lasts_round ? kernel->own.stages : 1);
}

// The second launch walks a block as the output lies: in rows of runs, or in columns of them.
typedef struct {
  uint64_t slices, length;
} runs_of_block;

static runs_of_block runs_in(const tw_kernel *kernel, uint32_t rows, uint32_t cols) {
  const uint64_t across = tw_ceil_div(cols, kernel->tile.sum_run);
  return kernel->own_signature.out.layout == TW_COL_MAJOR ? (runs_of_block){across, rows}
                                                          : (runs_of_block){rows, across};
}

uint32_t tw_reduce_slices(const tw_kernel *kernel) {
  if (kernel->is_on_intel) return 1;  // more would spill
  const uint32_t run_bytes = kernel->tile.sum_run * tw_element_bytes(kernel->sum_dtype);
  const uint64_t slices = runs_in(kernel, kernel->own.stage_m, kernel->own.stage_n).slices;
  return (uint32_t)TW_MIN(TW_MIN(tw_or_one(REDUCE_UNIT_BYTES / run_bytes), 4), slices);
}

static void add_launch(const tw_kernel *kernel, tw_entry entry, size_t across, size_t down,
                       tw_geometry *geometry) {
  const size_t units[TW_ENTRY_COUNT] = {kernel->pack.units, kernel->units, kernel->reduce_units};
  geometry->entries[geometry->launch_count] = entry;
  geometry->launches[geometry->launch_count++] = (tw_launch){
      tw_kernel_entry_name(kernel, entry), {across * units[entry], down}, {units[entry], 1}};
}

static void plan_pack(const tw_kernel *kernel, const tw_workload *workload, tw_geometry *geometry) {
  const tw_panel *panel = &geometry->panel;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    geometry->squares[side] = 0;
    if (!panel->packs[side]) continue;
    const tw_packed_shape shape =
        tw_packed_shape_of(&kernel->operands[side], panel->size[TW_ROWS + side], workload->k);
    geometry->squares[side] =
        (uint32_t)shape.squares * tw_matrices_in(kernel, workload, side, panel->size);
  }
  const size_t squares = (size_t)geometry->squares[TW_LHS] + geometry->squares[TW_RHS];
  if (squares) add_launch(kernel, TW_ENTRY_PACK, squares, 1, geometry);
}

static void plan_reduce(const tw_kernel *kernel, uint64_t blocks, tw_geometry *geometry) {
  const uint32_t *size = geometry->panel.size;
  const runs_of_block block = runs_in(kernel, TW_MIN(size[TW_ROWS], geometry->block_m),
                                      TW_MIN(size[TW_COLS], geometry->block_n));
  const uint64_t runs = tw_ceil_div(block.slices, tw_reduce_slices(kernel)) * block.length;
  const uint32_t units = kernel->reduce_units;
  uint32_t ways = 1;
  while (ways * REDUCE_UNIT_PARTS < geometry->parts && units % (ways * 16) == 0) ways *= 2;
  geometry->reduce_ways = ways;
  add_launch(kernel, TW_ENTRY_REDUCE, tw_ceil_div(runs, units / ways), blocks, geometry);
}

// For groups, the most that there can be: each may end in a block of one row.
static uint64_t blocks_in(const tw_kernel *kernel, const tw_geometry *geometry,
                          const uint32_t size[TW_AXES]) {
  const uint64_t steps[2] = {geometry->block_m, geometry->block_n};
  uint64_t matrices = (uint64_t)size[TW_OUTER_BATCH] * size[TW_INNER_BATCH];
  uint64_t blocks = 1;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const bool is_grouped = kernel->own_signature.operands[side].picking == TW_PICKED_BY_GROUP;
    blocks *=
        (size[TW_ROWS + side] + (is_grouped ? matrices : 1) * (steps[side] - 1)) / steps[side];
    if (is_grouped) matrices = 1;
  }
  return TW_MIN(blocks, UINT32_MAX) * matrices;
}

// Bands keep Rhs in the cache. Where it stays there anyway, whole rows of blocks do better: those
// that run side by side then share the larger operand, or write neighbouring lines.
static uint32_t band_for(const tw_kernel *kernel, const tw_workload *workload,
                         const tw_geometry *geometry) {
  enum { NARROW_COLS = 2048, SHALLOW_K = 256, MIDDLING_K = 2048, FEW_ROWS = 4 };
  const uint32_t *size = geometry->panel.size;
  const bool is_narrow = size[TW_COLS] <= TW_MIN(size[TW_ROWS], NARROW_COLS);
  const uint64_t rhs_bytes = (uint64_t)size[TW_COLS] * workload->k *
                             tw_element_bytes(kernel->operands[TW_RHS].stage.dtype);
  const bool is_shallow = workload->k <= TW_MIN(SHALLOW_K, size[TW_ROWS]) &&
                          rhs_bytes <= (uint64_t)kernel->cache_kib * 1024 / 4;
  if (is_narrow || is_shallow) return 1;
  // The small blocks of consumers in turn wait for the cache, which answers neighbouring compute
  // units at once if they ask for the same. So few rows have them do that most often.
  const bool is_bound_by_cache = kernel->own.consumers > 1 && workload->k <= MIDDLING_K;
  const uint32_t band = is_bound_by_cache ? TW_MIN(kernel->own.band, FEW_ROWS) : kernel->own.band;
  return (uint32_t)TW_MIN(band, tw_ceil_div(size[TW_ROWS], geometry->block_m));
}

// Whether only one block reads each part of the operand; of groups, the mean one counts. The cache
// then does well to drop it first, unless the output would take all of that room.
static bool streams(const tw_kernel *kernel, const tw_workload *workload,
                    const tw_geometry *geometry, tw_side side) {
  enum { LEAST_DEPTH_FOR_EACH_OUTPUT = 12 };
  const uint32_t *size = geometry->panel.size;
  const uint64_t batches = (uint64_t)size[TW_OUTER_BATCH] * size[TW_INNER_BATCH];
  const bool meets_groups = kernel->own_signature.operands[!side].picking == TW_PICKED_BY_GROUP;
  const uint64_t other = size[TW_ROWS + !side] / (meets_groups ? TW_MAX(batches, 1) : 1);
  return other <= (side == TW_LHS ? geometry->block_n : geometry->block_m) &&
         other < size[TW_ROWS + side] && other * LEAST_DEPTH_FOR_EACH_OUTPUT <= workload->k &&
         tw_matrices_in(kernel, workload, side, size) >= batches;
}

// An output too large to stay in the cache would only push the operands out.
static bool output_streams(const tw_kernel *kernel, const tw_geometry *geometry) {
  double bytes = tw_element_bytes(kernel->own_signature.out.dtype);
  for (size_t axis = 0; axis < TW_AXES; axis++) bytes *= geometry->panel.size[axis];
  if (tw_is_grouped(&kernel->signature))
    bytes /= (double)geometry->panel.size[TW_OUTER_BATCH] * geometry->panel.size[TW_INNER_BATCH];
  return kernel->writer.uses_engine && bytes > kernel->cache_kib * 1024.0 / 2;
}

// Gives the bytes of the workspace that the panel takes besides the copies.
static size_t plan_panel(const tw_kernel *kernel, const tw_workload *workload,
                         tw_geometry *geometry) {
  const tw_config *config = &kernel->own;
  const uint32_t *size = geometry->panel.size;
  const uint64_t blocks = blocks_in(kernel, geometry, size);
  const uint64_t wave = (uint64_t)kernel->compute_units * config->occupancy;
  const uint32_t step_k = tw_split_step(kernel);
  const uint64_t steps = tw_ceil_div(workload->k, step_k);
  uint64_t split_blocks = 0;
  if (config->split_k > 1 && steps > 1) {
    const uint64_t part_steps = tw_ceil_div(steps, config->split_k);
    geometry->part_k = (uint32_t)part_steps * step_k;
    geometry->parts = (uint32_t)tw_ceil_div(steps, part_steps);
    split_blocks = (blocks - 1) % wave + 1;
  }
  geometry->whole_blocks = (uint32_t)(blocks - split_blocks);
  geometry->jobs = (uint32_t)(geometry->whole_blocks + split_blocks * geometry->parts);
  uint64_t groups = tw_ceil_div(geometry->jobs, config->teams);
  if (config->persistent) groups = TW_MIN(groups, wave);
  geometry->groups = (uint32_t)groups;
  geometry->band = band_for(kernel, workload, geometry);
  geometry->streams = 0;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    if (kernel->operands[side].transfer->uses_engine && streams(kernel, workload, geometry, side))
      geometry->streams |= 1U << side;
  }
  if (output_streams(kernel, geometry)) geometry->streams |= TW_OUT_STREAMS;
  geometry->launch_count = 0;
  plan_pack(kernel, workload, geometry);
  add_launch(kernel, TW_ENTRY_MATMUL, groups, 1, geometry);
  if (split_blocks) plan_reduce(kernel, split_blocks, geometry);
  return split_blocks * geometry->parts * tw_partial_bytes(kernel) +
         (tw_kernel_uses_tensor_maps(kernel) ? groups * TW_TENSOR_MAPS * TW_TENSOR_MAP_BYTES : 0);
}

// A smaller panel may have more blocks in its last wave, so this tries the last along each axis.
static size_t most_besides_copies(const tw_kernel *kernel, const tw_workload *workload,
                                  tw_geometry *geometry) {
  const tw_panels *panels = &geometry->panels;
  size_t most = 0;
  for (uint32_t lasts = panels->count > 1 ? (1 << TW_AXES) - 1 : 0; lasts > 0; lasts--) {
    for (tw_axis axis = 0; axis < TW_AXES; axis++) {
      const uint32_t size = panels->size[axis];
      geometry->panel.size[axis] = lasts >> axis & 1 ? (panels->whole[axis] - 1) % size + 1 : size;
    }
    const size_t bytes = plan_panel(kernel, workload, geometry);
    most = TW_MAX(most, bytes);
  }
  geometry->panel = tw_panel_at(kernel, panels, 0);
  const size_t bytes = plan_panel(kernel, workload, geometry);
  return TW_MAX(most, bytes);
}

static void fit_panels(const tw_kernel *kernel, const tw_workload *workload, size_t limit,
                       tw_geometry *geometry) {
  for (bool is_least = !tw_has_pack(&kernel->own);;) {
    const uint64_t lhs = tw_packed_bytes(kernel, workload, TW_LHS, geometry->panels.size);
    const uint64_t rhs = tw_packed_bytes(kernel, workload, TW_RHS, geometry->panels.size);
    if (is_least || lhs + rhs <= limit) {
      const size_t besides = most_besides_copies(kernel, workload, geometry);
      geometry->packed_at[TW_LHS] = besides;
      geometry->packed_at[TW_RHS] = besides + (size_t)lhs;
      geometry->workspace_bytes = (size_t)TW_MIN(besides + lhs + rhs, SIZE_MAX);
      if (is_least || geometry->workspace_bytes <= limit) return;
    }
    is_least = !tw_cut_panels(kernel, workload, &geometry->panels);
  }
}

tw_status tw_geometry_of_blocks(const tw_kernel *kernel, const tw_workload *workload,
                                uint32_t block_m, uint32_t block_n, size_t workspace_limit,
                                tw_geometry *geometry, tw_error *error) {
  *geometry = (tw_geometry){.panels = tw_one_panel(kernel, workload),
                            .block_m = block_m,
                            .block_n = block_n,
                            .parts = 1,
                            .band = 1,
                            .reduce_ways = 1};
  if (workload->m == 0 || workload->n == 0 || workload->batches == 0) {
    geometry->panel = tw_panel_at(kernel, &geometry->panels, 0);
    add_launch(kernel, TW_ENTRY_MATMUL, 1, 1, geometry);
    return TW_OK;
  }
  if (blocks_in(kernel, geometry, geometry->panels.whole) > TW_MAX_EXTENT) {
    return TW_FAIL(error, TW_UNSUPPORTED,
                   "stages of %u x %u cut the output into more than %u blocks; use larger ones",
                   kernel->config.stage_m, kernel->config.stage_n, TW_MAX_EXTENT);
  }
  fit_panels(kernel, workload, workspace_limit, geometry);
  return TW_OK;
}

void tw_geometry_move(const tw_kernel *kernel, const tw_workload *workload, uint64_t nth,
                      tw_geometry *geometry) {
  geometry->panel = tw_panel_at(kernel, &geometry->panels, nth);
  plan_panel(kernel, workload, geometry);
}

void tw_geometry_empty(const tw_kernel *kernel, tw_geometry *geometry) {
  *geometry = (tw_geometry){.panels.count = 1};
  for (tw_entry entry = 0; entry < TW_ENTRY_COUNT; entry++) {
    if (tw_kernel_entry_name(kernel, entry)) add_launch(kernel, entry, 1, 1, geometry);
  }
}
