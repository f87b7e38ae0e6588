// Where an operand's elements lie in its stage, and which unit loads them. These run the kernels'
// own index functions, so pictures and tests show what a kernel really does.
#ifndef TW_SLOTS_STAGE_MAP_H
#define TW_SLOTS_STAGE_MAP_H

#include "slots/kernel_parts.h"
#include "slots/place.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
#include "templates/tiling/shape.cl"
#include "templates/tiling/strided.cl"
#include "templates/tiling/row_major.cl"
#include "templates/tiling/col_major.cl"
#include "templates/tiling/ordered.cl"
#include "templates/tiling/tma.cl"
#include "templates/loader/walk.cl"
#include "templates/loader/cyclic.cl"
#include "templates/loader/tilewise.cl"
#include "templates/loader/ordered.cl"
// clang-format on
#pragma GCC diagnostic pop

typedef struct tw_tiling_info {
  const char *name;
  const char *fragment;  // its last part is the prefix of its functions
  uint32_t (*to_nth_tile)(stage_shape shape, place tile);
  place (*to_row_col)(stage_shape shape, uint32_t nth);
} tw_tiling_info;

const tw_tiling_info *tw_tiling_info_of(uint32_t tiling);
stage_shape tw_stage_shape(const tw_stage_memory_config *stage, uint32_t tiling, uint32_t padding);

// How a loader that moves lines walks its stage.
typedef struct tw_walk_plan {
  const char *fragment;  // its last part is the prefix of its functions
  walk_shape shape;
  tw_tiling order;  // of the tiles that it walks
  uint32_t (*task_count)(walk_shape walk);
  walk_step (*step)(walk_shape walk, uint32_t unit, uint32_t task);
} tw_walk_plan;

// Whether the loader moves lines, rather than slices, boxes or nothing.
bool tw_moves_lines(const tw_operand *operand);
tw_walk_plan tw_walk_plan_of(const tw_kernel *kernel, const tw_operand *operand);

// The first element of the line that a loading unit moves in a task; false if it has none.
bool tw_find_line(const tw_walk_plan *walk, uint32_t unit, uint32_t task, place *line);

// Whether every piece of every line is its unit's first line plus unit 0's piece, in the operand
// and in the stage alike.
bool tw_walk_is_regular(const tw_operand *operand, const tw_walk_plan *walk);

// A unit's lines, the work-group's slices, or the copy engine's boxes.
uint32_t tw_task_count(const tw_kernel *kernel, const tw_operand *operand);

// In bytes from the start of a buffer, before the swizzle.
uint32_t tw_locate(const tw_operand *operand, place element);

uint32_t tw_slice_length(const tw_operand *operand);  // the stage's extent along global memory
uint32_t tw_tile_length(const tw_operand *operand);   // contiguous elements in local memory

#endif
