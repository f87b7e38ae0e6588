#include "slots/stage_map.h"

#include "slots/loader.h"

static const tw_tiling_info TILINGS[TW_TILING_COUNT] = {
    [TW_TILING_STRIDED] = {"strided", "tiling/strided", strided_to_nth_tile, strided_to_row_col},
    [TW_TILING_ROW_MAJOR] = {"row-major", "tiling/row_major", row_major_to_nth_tile,
                             row_major_to_row_col},
    [TW_TILING_COL_MAJOR] = {"col-major", "tiling/col_major", col_major_to_nth_tile,
                             col_major_to_row_col},
    [TW_TILING_ORDERED] = {"ordered", "tiling/ordered", ordered_to_nth_tile, ordered_to_row_col},
    [TW_TILING_TMA] = {"tma", "tiling/tma", tma_to_nth_tile, tma_to_row_col},
};

const tw_tiling_info *tw_tiling_info_of(uint32_t tiling) { return &TILINGS[tiling]; }

stage_shape tw_stage_shape(const tw_stage_memory_config *stage, uint32_t tiling, uint32_t padding) {
  const bool is_one_tile = tiling == TW_TILING_STRIDED;
  return (stage_shape){
      .tile_rows =
          is_one_tile ? tw_elements_per_stage_along_row(stage) : stage->elements_per_tile_along_row,
      .tile_cols =
          is_one_tile ? tw_elements_per_stage_along_col(stage) : stage->elements_per_tile_along_col,
      .rows = is_one_tile ? 1 : tw_tiles_per_stage_along_row(stage),
      .cols = is_one_tile ? 1 : tw_tiles_per_stage_along_col(stage),
      .col_major = stage->matrix_layout == TW_COL_MAJOR,
      .padding = padding,
      .planes = stage->partitions_per_stage_along_row,
  };
}

bool tw_moves_lines(const tw_operand *operand) {
  const tw_walk walk = tw_loader_info_of(operand->config.loader)->walk;
  return walk >= TW_WALK_CYCLIC && walk <= TW_WALK_ORDERED;
}

tw_walk_plan tw_walk_plan_of(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_walk walk = tw_loader_info_of(operand->config.loader)->walk;
  tw_walk_plan plan = {"loader/cyclic", .order = operand->config.tiling, cyclic_task_count,
                       cyclic_step};
  if (walk == TW_WALK_STRIDED) plan.order = TW_TILING_STRIDED;
  if (walk == TW_WALK_ORDERED)
    plan = (tw_walk_plan){"loader/ordered", .order = plan.order, ordered_task_count, ordered_step};
  if (walk == TW_WALK_TILEWISE) {
    const tw_tiling order = plan.order == TW_TILING_STRIDED ? TW_TILING_ROW_MAJOR : plan.order;
    plan = (tw_walk_plan){"loader/tilewise", .order = order, tilewise_task_count, tilewise_step};
  }
  plan.shape = (walk_shape){
      .stage = tw_stage_shape(&operand->stage, plan.order, 0),
      .line = operand->config.vector_size,
      .lines_col_major = operand->global.layout == TW_COL_MAJOR,
      .planes = tw_loading_planes(&kernel->own),
      .plane_dim = kernel->own.plane_dim,
  };
  // With no tiles to follow, a walk follows global memory, even into a transposed stage.
  if (plan.order == TW_TILING_STRIDED) plan.shape.stage.col_major = plan.shape.lines_col_major;
  return plan;
}

bool tw_find_line(const tw_walk_plan *walk, uint32_t unit, uint32_t task, place *line) {
  const walk_step step = walk->step(walk->shape, unit, task);
  *line = line_place(walk->shape, TILINGS[walk->order].to_row_col(walk->shape.stage, step.tile),
                     step.line);
  return step.exists;
}

bool tw_walk_is_regular(const tw_operand *operand, const tw_walk_plan *walk) {
  const uint32_t last_piece = walk->shape.line - operand->piece;
  for (uint32_t unit = 1; unit < walk->shape.planes * walk->shape.plane_dim; unit++) {
    place first;
    tw_find_line(walk, unit, 0, &first);
    for (uint32_t task = 0; task < operand->tasks; task++) {
      place line;
      place delta;
      if (!tw_find_line(walk, unit, task, &line)) continue;
      tw_find_line(walk, 0, task, &delta);
      for (uint32_t along = 0; along <= last_piece; along += operand->piece) {
        const place piece = place_in_slice(0, along, walk->shape.lines_col_major);
        if (line.row != first.row + delta.row || line.col != first.col + delta.col ||
            tw_locate(operand, place_add(line, piece)) !=
                tw_locate(operand, first) + tw_locate(operand, place_add(delta, piece)))
          return false;
      }
    }
  }
  return true;
}

uint32_t tw_task_count(const tw_kernel *kernel, const tw_operand *operand) {
  switch (tw_loader_info_of(operand->config.loader)->walk) {
    case TW_WALK_NONE:
      return 0;
    case TW_WALK_SLICES:
      return tw_elements_per_stage(&operand->stage) / tw_slice_length(operand);
    case TW_WALK_BOXES:
      return (tw_slice_length(operand) + operand->config.padding) / operand->box_length;
    default: {
      const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
      return walk.task_count(walk.shape);
    }
  }
}

uint32_t tw_locate(const tw_operand *operand, place element) {
  const tw_operand_config *config = &operand->config;
  const stage_shape shape = tw_stage_shape(&operand->stage, config->tiling, config->padding);
  const uint32_t nth = TILINGS[config->tiling].to_nth_tile(shape, tile_of(shape, element));
  return element_offset(shape, nth, element) * tw_element_bytes(operand->stage.dtype);
}

uint32_t tw_slice_length(const tw_operand *operand) {
  return operand->global.layout == TW_COL_MAJOR ? tw_elements_per_stage_along_row(&operand->stage)
                                                : tw_elements_per_stage_along_col(&operand->stage);
}

uint32_t tw_tile_length(const tw_operand *operand) {
  return tile_stride(tw_stage_shape(&operand->stage, operand->config.tiling, 0));
}
