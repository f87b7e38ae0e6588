// The order of a stage's tiles, as the public header gives it.
#include "base/error.h"
#include "slots/stage_map.h"

static tw_status check_tile(tw_tiling tiling, const tw_stage_memory_config *stage, uint32_t row,
                            uint32_t col, tw_error *error) {
  if ((uint32_t)tiling >= TW_TILING_COUNT)
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "tiling: %d is not a tw_tiling", tiling);
  if (!stage) return TW_FAIL(error, TW_INVALID_ARGUMENT, "stage is NULL");
  const uint32_t rows = tw_tiles_per_stage_along_row(stage);
  const uint32_t cols = tw_tiles_per_stage_along_col(stage);
  if (row >= rows || col >= cols)
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "tile (%u, %u) is outside a stage of %u x %u tiles",
                   row, col, rows, cols);
  if (tiling == TW_TILING_ORDERED && (stage->num_planes == 0 || rows % stage->num_planes != 0)) {
    return TW_FAIL(error, TW_INVALID_CONFIG,
                   "tiling=ordered: %u planes do not divide %u rows of tiles", stage->num_planes,
                   rows);
  }
  return TW_OK;
}

static tw_status check_order(tw_tiling tiling, tw_error *error) {
  if (tiling != TW_TILING_STRIDED) return TW_OK;
  return TW_FAIL(error, TW_INVALID_CONFIG, "tiling=strided has slices, and no order of tiles");
}

// A caller's stage groups its rows of tiles by `num_planes`.
static stage_shape shape_of(const tw_stage_memory_config *stage, tw_tiling tiling) {
  stage_shape shape = tw_stage_shape(stage, tiling, 0);
  shape.planes = stage->num_planes;
  return shape;
}

tw_status tw_tiling_to_nth_tile(tw_tiling tiling, const tw_stage_memory_config *stage, uint32_t row,
                                uint32_t col, uint32_t *nth, tw_error *error) {
  TW_TRY(check_order(tiling, error));
  TW_TRY(check_tile(tiling, stage, row, col, error));
  *nth = tw_tiling_info_of(tiling)->to_nth_tile(shape_of(stage, tiling), place_at(row, col));
  return TW_OK;
}

tw_status tw_tiling_to_row_col(tw_tiling tiling, const tw_stage_memory_config *stage, uint32_t nth,
                               uint32_t *row, uint32_t *col, tw_error *error) {
  TW_TRY(check_order(tiling, error));
  TW_TRY(check_tile(tiling, stage, 0, 0, error));
  if (nth >= tw_tiles_per_stage(stage))
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "tile %u is outside a stage of %u tiles", nth,
                   tw_tiles_per_stage(stage));
  const place tile = tw_tiling_info_of(tiling)->to_row_col(shape_of(stage, tiling), nth);
  *row = tile.row;
  *col = tile.col;
  return TW_OK;
}

tw_status tw_tiling_get_tile(tw_tiling tiling, const tw_stage_memory_config *stage, uint32_t row,
                             uint32_t col, uint32_t *start, uint32_t *stride, tw_error *error) {
  TW_TRY(check_tile(tiling, stage, row, col, error));
  if (tw_elements_per_tile(stage) == 0)
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "the stage's tiles are empty");
  const stage_shape shape = shape_of(stage, tiling);
  const place corner =
      place_at(row * stage->elements_per_tile_along_row, col * stage->elements_per_tile_along_col);
  *start = element_offset(
      shape, tw_tiling_info_of(tiling)->to_nth_tile(shape, tile_of(shape, corner)), corner);
  *stride = tile_stride(shape);
  return TW_OK;
}

uint32_t tw_strided_nth_slice(const tw_stage_memory_config *stage, uint32_t nth) {
  return strided_nth_slice(shape_of(stage, TW_TILING_STRIDED), nth);
}

uint32_t tw_swizzle_offset(tw_swizzle mode, uint32_t byte_offset) {
  return swizzle(byte_offset, mode & 3);
}
