// Pictures of a stage: the order of its tiles, and who loads which line.
#include <stdio.h>

#include "explain_picture.h"
#include "slots/slots.h"
#include "slots/stage_map.h"

// Pictures show the caller's A and B, which a swapped kernel holds transposed.
static place for_caller(const tw_kernel *kernel, place at) {
  return kernel->config.swap ? place_at(at.col, at.row) : at;
}

static void set_extent(const tw_kernel *kernel, picture *drawn, place extent) {
  drawn->rows = for_caller(kernel, extent).row;
  drawn->cols = for_caller(kernel, extent).col;
}

static cell *cell_at(const tw_kernel *kernel, picture *drawn, place own) {
  const place at = for_caller(kernel, own);
  return at.row < PICTURE_EXTENT && at.col < PICTURE_EXTENT ? &drawn->cells[at.row][at.col] : NULL;
}

void draw_tile_order(const tw_kernel *kernel, const tw_operand *operand, picture *drawn) {
  if (operand->transfer == TW_TRANSFER_NONE) return;
  const tw_stage_memory_config *stage = &operand->stage;
  const place tile =
      place_at(stage->elements_per_tile_along_row, stage->elements_per_tile_along_col);
  const place tiles =
      place_at(tw_tiles_per_stage_along_row(stage), tw_tiles_per_stage_along_col(stage));
  const uint32_t tiling = operand->config.tiling;
  const stage_shape shape = tw_stage_shape(stage, tiling, operand->config.padding);
  const bool is_strided = tiling == TW_TILING_STRIDED;
  set_extent(kernel, drawn, tiles);
  snprintf(drawn->title, sizeof drawn->title, "%s.tiling=%s: %u x %u tiles of %u x %u",
           operand->name,
           tw_tiling_name(kernel->config.operands[operand->side != kernel->config.swap].tiling),
           drawn->rows, drawn->cols, for_caller(kernel, tile).row, for_caller(kernel, tile).col);
  snprintf(drawn->legend, sizeof drawn->legend, "%s; a colour for each partition",
           is_strided ? "The element at which each tile starts" : "Each tile's place in memory");
  for (uint32_t nth = 0; nth < tiles.row * tiles.col; nth++) {
    const place at = place_at(nth / tiles.col, nth % tiles.col);
    cell *shown = cell_at(kernel, drawn, at);
    if (!shown) continue;
    snprintf(shown->label, sizeof shown->label, "%u",
             is_strided ? element_offset(shape, 0, place_at(at.row * tile.row, at.col * tile.col))
                        : tw_tiling_info_of(tiling)->to_nth_tile(shape, at));
    shown->hue = at.row / stage->tiles_per_partition_along_row +
                 at.col / stage->tiles_per_partition_along_col;
  }
}

void draw_loading(const tw_kernel *kernel, const tw_operand *operand, picture *drawn) {
  if (!tw_moves_lines(operand)) return;
  const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
  const walk_shape shape = walk.shape;
  const place line = shape.lines_col_major ? place_at(shape.line, 1) : place_at(1, shape.line);
  set_extent(kernel, drawn,
             place_at(tw_elements_per_stage_along_row(&operand->stage) / line.row,
                      tw_elements_per_stage_along_col(&operand->stage) / line.col));
  snprintf(drawn->title, sizeof drawn->title, "%s.loader=%s: %u x %u lines of %u x %u",
           operand->name, tw_loader_name(operand->config.loader), drawn->rows, drawn->cols,
           for_caller(kernel, line).row, for_caller(kernel, line).col);
  const bool is_alone = shape.planes * shape.plane_dim == 1;
  snprintf(drawn->legend, sizeof drawn->legend, "The %s each line%s",
           is_alone ? "task in which the only unit loads" : "plane.unit that loads",
           operand->tasks > 1 && !is_alone ? "; pale after its first task" : "");
  for (uint32_t unit = 0; unit < shape.planes * shape.plane_dim; unit++) {
    for (uint32_t task = 0; task < operand->tasks; task++) {
      place first;
      if (!tw_find_line(&walk, unit, task, &first)) continue;
      cell *shown = cell_at(kernel, drawn, place_at(first.row / line.row, first.col / line.col));
      if (!shown) continue;
      *shown = (cell){.hue = unit / shape.plane_dim, .is_pale = task > 0};
      if (is_alone)
        snprintf(shown->label, sizeof shown->label, "%u", task);
      else
        snprintf(shown->label, sizeof shown->label, "%hu.%hu", (uint16_t)shown->hue,
                 (uint16_t)(unit % shape.plane_dim));
    }
  }
}
