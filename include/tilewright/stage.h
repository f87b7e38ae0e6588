// The stage: the block of an operand that a work-group holds in local memory.
// Needs no OpenCL header. The index functions are compiled from the same text as the kernels'.
#ifndef TILEWRIGHT_STAGE_H
#define TILEWRIGHT_STAGE_H

#include <stdbool.h>
#include <stdint.h>

#include <tilewright/problem.h>
#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tw_side { TW_LHS = 0, TW_RHS = 1 } tw_side;

typedef enum tw_tiling {
  TW_TILING_STRIDED = 0,
  TW_TILING_ROW_MAJOR = 1,
  TW_TILING_COL_MAJOR = 2,
  TW_TILING_ORDERED = 3,
  TW_TILING_TMA = 4,
} tw_tiling;

typedef enum tw_swizzle {
  TW_SWIZZLE_NONE = 0,
  TW_SWIZZLE_32 = 1,
  TW_SWIZZLE_64 = 2,
  TW_SWIZZLE_128 = 3,
} tw_swizzle;

typedef enum tw_loader {
  TW_LOADER_DIRECT = 0,
  TW_LOADER_SYNC_FULL_CYCLIC = 1,
  TW_LOADER_SYNC_PARTIAL_CYCLIC = 2,
  TW_LOADER_SYNC_FULL_STRIDED = 3,
  TW_LOADER_SYNC_FULL_TILEWISE = 4,
  TW_LOADER_SYNC_PARTIAL_TILEWISE = 5,
  TW_LOADER_SYNC_FULL_ORDERED = 6,
  TW_LOADER_ASYNC_FULL_COOPERATIVE = 7,
  TW_LOADER_ASYNC_FULL_STRIDED = 8,
  TW_LOADER_ASYNC_PARTIAL_STRIDED = 9,
  TW_LOADER_ASYNC_FULL_CYCLIC = 10,
  TW_LOADER_ASYNC_PARTIAL_CYCLIC = 11,
  TW_LOADER_ASYNC_FULL_TMA = 12,
  TW_LOADER_ASYNC_PARTIAL_TMA = 13,
} tw_loader;

// "Along row" counts rows. The sizes describe one buffer; the stage has `num_stages` of them.
typedef struct tw_stage_memory_config {
  uint32_t num_planes;
  uint32_t elements_per_tile_along_row;
  uint32_t elements_per_tile_along_col;
  uint32_t tiles_per_partition_along_row;
  uint32_t tiles_per_partition_along_col;
  uint32_t partitions_per_stage_along_row;
  uint32_t partitions_per_stage_along_col;
  uint32_t vector_size;
  tw_layout matrix_layout;
  tw_swizzle swizzle;
  uint32_t num_stages;
  tw_dtype dtype;
} tw_stage_memory_config;

TW_API uint32_t tw_tiles_per_stage_along_row(const tw_stage_memory_config *stage);
TW_API uint32_t tw_tiles_per_stage_along_col(const tw_stage_memory_config *stage);
TW_API uint32_t tw_elements_per_stage_along_row(const tw_stage_memory_config *stage);
TW_API uint32_t tw_elements_per_stage_along_col(const tw_stage_memory_config *stage);
TW_API uint32_t tw_elements_per_tile(const tw_stage_memory_config *stage);
TW_API uint32_t tw_elements_per_stage(const tw_stage_memory_config *stage);
TW_API uint32_t tw_tiles_per_stage(const tw_stage_memory_config *stage);
TW_API uint32_t tw_elements_per_tile_along_contiguous_dim(const tw_stage_memory_config *stage);
TW_API uint32_t tw_elements_per_stage_along_contiguous_dim(const tw_stage_memory_config *stage);
TW_API bool tw_stage_memory_config_equal(const tw_stage_memory_config *left,
                                         const tw_stage_memory_config *right);
TW_API uint64_t tw_stage_memory_config_hash(const tw_stage_memory_config *stage);

// The place of tile (row, col) in the order of a tiling, and the inverse. A strided stage has no
// order of tiles, so it is refused.
TW_API tw_status tw_tiling_to_nth_tile(tw_tiling tiling, const tw_stage_memory_config *stage,
                                       uint32_t row, uint32_t col, uint32_t *nth, tw_error *error);
TW_API tw_status tw_tiling_to_row_col(tw_tiling tiling, const tw_stage_memory_config *stage,
                                      uint32_t nth, uint32_t *row, uint32_t *col, tw_error *error);

// Where tile (row, col) starts, and the distance between its slices: in elements, before any
// swizzle or padding.
TW_API tw_status tw_tiling_get_tile(tw_tiling tiling, const tw_stage_memory_config *stage,
                                    uint32_t row, uint32_t col, uint32_t *start, uint32_t *stride,
                                    tw_error *error);

// Where the nth contiguous row (or column) of a strided stage starts, in the same terms.
TW_API uint32_t tw_strided_nth_slice(const tw_stage_memory_config *stage, uint32_t nth);

TW_API uint32_t tw_swizzle_offset(tw_swizzle mode, uint32_t byte_offset);

// The largest number of planes that divides the loader's tasks evenly; 0 if it sets no such bound.
TW_API uint32_t tw_loader_max_round_plane_count(tw_loader loader,
                                                const tw_stage_memory_config *stage,
                                                uint32_t plane_dim);

#ifdef __cplusplus
}
#endif
#endif
