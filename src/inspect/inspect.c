// Orders, walks and addresses come from the kernel's own index functions.
#include "inspect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "generate/launch.h"
#include "runtime/plan.h"
#include "select/select.h"
#include "slots/stage_map.h"
#include "slots/tile.h"

enum { WIDEST_ACCESS = 16 };

_Static_assert((int)TW_CONFIG_TEXT_CAPACITY <= (int)TW_INSPECTED_TEXT_CAPACITY, "a config fits");

static place for_caller(const tw_kernel *kernel, place at) {
  return kernel->config.swap ? place_at(at.col, at.row) : at;
}

static bool is_shown(place at) {
  return at.row < TW_INSPECTED_EXTENT && at.col < TW_INSPECTED_EXTENT;
}

static place stage_extent(const tw_operand *operand) {
  return place_at(tw_elements_per_stage_along_row(&operand->stage),
                  tw_elements_per_stage_along_col(&operand->stage));
}

static tw_inspected_grid grid_of(const tw_kernel *kernel, const tw_operand *operand, place cell) {
  const place extent = for_caller(kernel, stage_extent(operand));
  cell = for_caller(kernel, cell);
  return (tw_inspected_grid){extent.row / cell.row, extent.col / cell.col, cell.row, cell.col};
}

static void map_tiles(const tw_kernel *kernel, const tw_operand *operand,
                      tw_inspected_operand *told) {
  const tw_stage_memory_config *stage = &operand->stage;
  const place tile =
      place_at(stage->elements_per_tile_along_row, stage->elements_per_tile_along_col);
  const uint32_t tiling = operand->config.tiling;
  const stage_shape shape = tw_stage_shape(stage, tiling, operand->config.padding);
  told->tile_grid = grid_of(kernel, operand, tile);
  told->tiles_have_order = tiling != TW_TILING_STRIDED;
  const uint32_t across = tw_tiles_per_stage_along_col(stage);
  for (uint32_t nth = 0; nth < tw_tiles_per_stage(stage); nth++) {
    const place own = place_at(nth / across, nth % across);
    const place at = for_caller(kernel, own);
    if (!is_shown(at)) continue;
    told->tiles[at.row][at.col] = (tw_inspected_tile){
        told->tiles_have_order
            ? tw_tiling_info_of(tiling)->to_nth_tile(shape, own)
            : element_offset(shape, 0, place_at(own.row * tile.row, own.col * tile.col)),
        own.row / stage->tiles_per_partition_along_row +
            own.col / stage->tiles_per_partition_along_col};
  }
}

static void map_lines(const tw_kernel *kernel, const tw_operand *operand,
                      tw_inspected_operand *told) {
  const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
  const walk_shape shape = walk.shape;
  const place line = shape.lines_col_major ? place_at(shape.line, 1) : place_at(1, shape.line);
  told->line_grid = grid_of(kernel, operand, line);
  told->loading_units = shape.planes * shape.plane_dim;
  for (uint32_t unit = 0; unit < told->loading_units; unit++) {
    for (uint32_t task = 0; task < operand->tasks; task++) {
      place first;
      if (!tw_find_line(&walk, unit, task, &first)) continue;
      const place at = for_caller(kernel, place_at(first.row / line.row, first.col / line.col));
      if (!is_shown(at)) continue;
      told->lines[at.row][at.col] =
          (tw_inspected_line){true, unit / shape.plane_dim, unit % shape.plane_dim, task};
    }
  }
}

static tw_inspected_access new_access(const tw_kernel *kernel, const tw_operand *operand,
                                      uint32_t elements) {
  const uint32_t bytes = elements * tw_element_bytes(operand->stage.dtype);
  return (tw_inspected_access){kernel->own.plane_dim, .bytes = TW_MIN(bytes, WIDEST_ACCESS)};
}

static int64_t offset_of(const tw_operand *operand, place element) {
  return swizzle(tw_locate(operand, element), operand->config.swizzle);
}

static tw_status map_stores(const tw_kernel *kernel, const tw_operand *operand,
                            tw_inspected_operand *told, tw_error *error) {
  const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
  const uint32_t planes = walk.shape.planes;
  told->store_count = operand->tasks * planes;
  if (!told->store_count) return TW_OK;
  told->stores = calloc(told->store_count, sizeof *told->stores);
  if (!told->stores) return TW_NO_MEMORY(error);
  for (uint32_t nth = 0; nth < told->store_count; nth++) {
    tw_inspected_access *store = &told->stores[nth];
    *store = new_access(kernel, operand, operand->piece);
    for (uint32_t lane = 0; lane < store->lanes; lane++) {
      place line;
      const bool has_line =
          tw_find_line(&walk, nth % planes * store->lanes + lane, nth / planes, &line);
      store->offsets[lane] = has_line ? offset_of(operand, line) : TW_IDLE_LANE;
    }
  }
  return TW_OK;
}

static void map_first_read(const tw_kernel *kernel, const tw_operand *operand,
                           tw_inspected_operand *told) {
  if (!kernel->tile.kind->first_read) return;
  told->read_name = operand->reads_quarters ? "ldmatrix" : "read";
  told->read = new_access(kernel, operand, operand->reads_quarters ? WIDEST_ACCESS : operand->read);
  for (uint32_t lane = 0; lane < told->read.lanes; lane++) {
    told->read.offsets[lane] =
        offset_of(operand, kernel->tile.kind->first_read(kernel, operand, lane));
  }
}

static tw_status describe_operand(const tw_kernel *kernel, const tw_operand *operand,
                                  tw_inspected_operand *told, tw_error *error) {
  told->has_stage = operand->transfer->has_stage;
  if (!told->has_stage) return TW_OK;
  told->transfer = operand->transfer->name;
  told->tasks = operand->tasks;
  told->max_round_plane_count = tw_loader_max_round_plane_count(
      operand->config.loader, &operand->stage, kernel->own.plane_dim);
  told->dtype = operand->stage.dtype;
  told->rows = for_caller(kernel, stage_extent(operand)).row;
  told->cols = for_caller(kernel, stage_extent(operand)).col;
  told->buffer_bytes = operand->buffer_bytes;
  told->buffers = operand->stage.num_stages;
  map_tiles(kernel, operand, told);
  if (tw_moves_lines(operand)) map_lines(kernel, operand, told);
  if (kernel->is_on_cpu || !kernel->unit_kind->has_banks) return TW_OK;
  map_first_read(kernel, operand, told);
  return tw_moves_lines(operand) ? map_stores(kernel, operand, told, error) : TW_OK;
}

static void describe_needs(const tw_kernel *kernel, const tw_profile *profile,
                           tw_inspection *told) {
  told->local_bytes = kernel->local_bytes;
  told->local_limit = profile->large_local_bytes;
  told->counts_register_bytes = profile->is_cpu;
  told->registers = tw_kernel_registers(kernel) * (profile->is_cpu ? sizeof(uint32_t) : 1);
  told->register_limit = profile->unit_registers * (profile->is_cpu ? profile->vector_bytes : 1);
  for (size_t nth = 0; tw_feature_at(nth); nth++) {
    if (!(kernel->features >> nth & 1)) continue;
    const size_t used = strlen(told->features);
    (void)snprintf(told->features + used, sizeof told->features - used, " %s", tw_feature_at(nth));
  }
}

static tw_status describe_kernel(const tw_kernel *kernel, const tw_workload *workload,
                                 const tw_profile *profile, tw_inspection *told, tw_error *error) {
  tw_config_format(&kernel->config, told->config);
  tw_geometry geometry;
  TW_TRY(tw_geometry_within(kernel, workload, tw_pool_bytes(profile), &geometry, error));
  told->units = kernel->units;
  told->work_groups = geometry.groups;
  told->panels = geometry.panels.count;
  told->parts_of_k = TW_MAX(geometry.parts, 1);
  told->workspace_bytes = geometry.workspace_bytes;
  describe_needs(kernel, profile, told);
  for (uint32_t side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand *operand = &kernel->operands[side != kernel->config.swap];
    told->operands[side].packed_bytes =
        tw_packed_bytes(kernel, workload, operand->side, geometry.panels.size);
    told->operands[side].packed_dtype = operand->global.dtype;
    TW_TRY(describe_operand(kernel, operand, &told->operands[side], error));
  }
  return TW_OK;
}

static tw_status list_candidates(const tw_ranking *ranking, tw_inspection *told, tw_error *error) {
  told->candidates = calloc(ranking->count, sizeof *told->candidates);
  if (!told->candidates) return TW_NO_MEMORY(error);
  told->candidate_count = ranking->count;
  for (size_t nth = 0; nth < ranking->count; nth++) {
    tw_inspected_candidate *listed = &told->candidates[nth];
    tw_config_format(&ranking->candidates[nth].config, listed->config);
    listed->seconds = ranking->candidates[nth].seconds;
    listed->is_chosen = strcmp(listed->config, told->config) == 0;
    // A seed's own words may no longer be true of what it was completed to.
    if (told->origin == ranking->candidates[nth].why) told->origin = NULL;
  }
  return TW_OK;
}

static double estimate_of_chosen(const tw_inspection *told, const tw_workload *workload,
                                 const tw_profile *profile) {
  for (size_t nth = 0; nth < told->candidate_count; nth++) {
    if (told->candidates[nth].is_chosen) return told->candidates[nth].seconds;
  }
  tw_ranking ranking;
  if (tw_select_as_a_call(told->config, workload, profile, &ranking, NULL) != TW_OK) return 0;
  return ranking.candidates[0].seconds;
}

static tw_status fill(const tw_problem *problem, const tw_profile *profile, const tw_plan *plan,
                      tw_inspection *told, tw_error *error) {
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(problem, &resolved, error));
  const tw_workload workload = tw_workload_of(&resolved);
  tw_ranking ranking;
  TW_TRY(tw_select_as_a_call(problem->config, &workload, profile, &ranking, error));
  tw_kernel kernel;
  if (plan) {
    kernel = *tw_plan_kernel(plan);
    told->origin = tw_plan_why(plan);
  } else {
    TW_TRY(tw_kernel_derive(&ranking.signature, &ranking.candidates[0].config, profile, &kernel,
                            error));
  }
  TW_TRY(describe_kernel(&kernel, &workload, profile, told, error));
  TW_TRY(list_candidates(&ranking, told, error));
  if (told->origin) told->seconds = estimate_of_chosen(told, &workload, profile);
  return TW_OK;
}

tw_status tw_inspect(const tw_problem *problem, const tw_profile *profile, const tw_plan *plan,
                     tw_inspection **inspection, tw_error *error) {
  *inspection = calloc(1, sizeof **inspection);
  if (!*inspection) return TW_NO_MEMORY(error);
  const tw_status status = fill(problem, profile, plan, *inspection, error);
  if (status != TW_OK) {
    tw_inspection_destroy(*inspection);
    *inspection = NULL;
  }
  return status;
}

void tw_inspection_destroy(tw_inspection *inspection) {
  if (!inspection) return;
  free(inspection->candidates);
  free(inspection->operands[TW_LHS].stores);
  free(inspection->operands[TW_RHS].stores);
  free(inspection);
}
