// The sizes of a stage, as the public header gives them.
#include <string.h>
#include <xxhash.h>

#include <tilewright/stage.h>

uint32_t tw_tiles_per_stage_along_row(const tw_stage_memory_config *stage) {
  return stage->tiles_per_partition_along_row * stage->partitions_per_stage_along_row;
}

uint32_t tw_tiles_per_stage_along_col(const tw_stage_memory_config *stage) {
  return stage->tiles_per_partition_along_col * stage->partitions_per_stage_along_col;
}

uint32_t tw_elements_per_stage_along_row(const tw_stage_memory_config *stage) {
  return tw_tiles_per_stage_along_row(stage) * stage->elements_per_tile_along_row;
}

uint32_t tw_elements_per_stage_along_col(const tw_stage_memory_config *stage) {
  return tw_tiles_per_stage_along_col(stage) * stage->elements_per_tile_along_col;
}

uint32_t tw_elements_per_tile(const tw_stage_memory_config *stage) {
  return stage->elements_per_tile_along_row * stage->elements_per_tile_along_col;
}

uint32_t tw_elements_per_stage(const tw_stage_memory_config *stage) {
  return tw_elements_per_tile(stage) * tw_tiles_per_stage(stage);
}

uint32_t tw_tiles_per_stage(const tw_stage_memory_config *stage) {
  return tw_tiles_per_stage_along_row(stage) * tw_tiles_per_stage_along_col(stage);
}

uint32_t tw_elements_per_tile_along_contiguous_dim(const tw_stage_memory_config *stage) {
  return stage->matrix_layout == TW_COL_MAJOR ? stage->elements_per_tile_along_row
                                              : stage->elements_per_tile_along_col;
}

uint32_t tw_elements_per_stage_along_contiguous_dim(const tw_stage_memory_config *stage) {
  return stage->matrix_layout == TW_COL_MAJOR ? tw_elements_per_stage_along_row(stage)
                                              : tw_elements_per_stage_along_col(stage);
}

_Static_assert(sizeof(tw_stage_memory_config) == 12 * sizeof(uint32_t),
               "compared and hashed as bytes");

bool tw_stage_memory_config_equal(const tw_stage_memory_config *left,
                                  const tw_stage_memory_config *right) {
  return memcmp(left, right, sizeof *left) == 0;
}

uint64_t tw_stage_memory_config_hash(const tw_stage_memory_config *stage) {
  return XXH3_64bits(stage, sizeof *stage);
}
