// Pictures of a stage: the order of its tiles, and who loads which line.
#include <stdio.h>

#include "common/numbers.h"
#include "explain/picture.h"

static void start(const char *heading, const char *cells, tw_inspected_grid grid, picture *drawn) {
  drawn->rows = grid.rows;
  drawn->cols = grid.cols;
  snprintf(drawn->title, sizeof drawn->title, "%s: %u x %u %s of %u x %u", heading, grid.rows,
           grid.cols, cells, grid.cell_rows, grid.cell_cols);
}

void draw_tile_order(const char *heading, const tw_inspected_operand *operand, picture *drawn) {
  start(heading, "tiles", operand->tile_grid, drawn);
  snprintf(drawn->legend, sizeof drawn->legend, "%s; a colour for each partition",
           operand->tiles_have_order ? "Each tile's place in memory"
                                     : "The element at which each tile starts");
  for (uint32_t row = 0; row < MIN(drawn->rows, PICTURE_EXTENT); row++) {
    for (uint32_t col = 0; col < MIN(drawn->cols, PICTURE_EXTENT); col++) {
      cell *shown = &drawn->cells[row][col];
      shown->hue = operand->tiles[row][col].partition;
      snprintf(shown->label, sizeof shown->label, "%u", operand->tiles[row][col].place);
    }
  }
}

static cell line_cell(const tw_inspected_line *line, bool is_alone) {
  cell shown = {.hue = line->plane, .is_pale = line->task > 0};
  if (is_alone) {
    snprintf(shown.label, sizeof shown.label, "%u", line->task);
  } else {
    snprintf(shown.label, sizeof shown.label, "%hu.%hu", (uint16_t)line->plane,
             (uint16_t)line->lane);
  }
  return shown;
}

void draw_loading(const char *heading, const tw_inspected_operand *operand, picture *drawn) {
  start(heading, "lines", operand->line_grid, drawn);
  const bool is_alone = operand->loading_units == 1;
  snprintf(drawn->legend, sizeof drawn->legend, "The %s each line%s",
           is_alone ? "task in which the only unit loads" : "plane.unit that loads",
           operand->tasks > 1 && !is_alone ? "; pale after its first task" : "");
  for (uint32_t row = 0; row < PICTURE_EXTENT; row++) {
    for (uint32_t col = 0; col < PICTURE_EXTENT; col++) {
      const tw_inspected_line *line = &operand->lines[row][col];
      if (line->is_loaded) drawn->cells[row][col] = line_cell(line, is_alone);
    }
  }
}
