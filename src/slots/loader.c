#include "slots/loader.h"

#include "base/numbers.h"
#include "slots/tile.h"

enum { BOX_ALIGNMENT = 128 };

static const tw_loader_info LOADERS[TW_LOADER_COUNT] = {
    [TW_LOADER_DIRECT] = {"direct", TW_WALK_NONE},
    [TW_LOADER_SYNC_FULL_CYCLIC] = {"sync-full-cyclic", TW_WALK_CYCLIC},
    [TW_LOADER_SYNC_PARTIAL_CYCLIC] = {"sync-partial-cyclic", TW_WALK_CYCLIC, .is_partial = true},
    [TW_LOADER_SYNC_FULL_STRIDED] = {"sync-full-strided", TW_WALK_STRIDED},
    [TW_LOADER_SYNC_FULL_TILEWISE] = {"sync-full-tilewise", TW_WALK_TILEWISE},
    [TW_LOADER_SYNC_PARTIAL_TILEWISE] = {"sync-partial-tilewise", TW_WALK_TILEWISE,
                                         .is_partial = true},
    [TW_LOADER_SYNC_FULL_ORDERED] = {"sync-full-ordered", TW_WALK_ORDERED},
    [TW_LOADER_ASYNC_FULL_COOPERATIVE] = {"async-full-cooperative", TW_WALK_SLICES,
                                          .is_async = true},
    [TW_LOADER_ASYNC_FULL_STRIDED] = {"async-full-strided", TW_WALK_STRIDED, .is_async = true},
    [TW_LOADER_ASYNC_PARTIAL_STRIDED] = {"async-partial-strided", TW_WALK_STRIDED, .is_async = true,
                                         .is_partial = true},
    [TW_LOADER_ASYNC_FULL_CYCLIC] = {"async-full-cyclic", TW_WALK_CYCLIC, .is_async = true},
    [TW_LOADER_ASYNC_PARTIAL_CYCLIC] = {"async-partial-cyclic", TW_WALK_CYCLIC, .is_async = true,
                                        .is_partial = true},
    [TW_LOADER_ASYNC_FULL_TMA] = {"async-full-tma", TW_WALK_BOXES, .is_async = true},
    [TW_LOADER_ASYNC_PARTIAL_TMA] = {"async-partial-tma", TW_WALK_BOXES, .is_async = true,
                                     .is_partial = true},
};

const tw_loader_info *tw_loader_info_of(uint32_t loader) { return &LOADERS[loader]; }

// Every message starts with the key that it is about.
#define REQUIRE(...) REQUIRE_WITH_KEY(__VA_ARGS__, "")
#define REQUIRE_WITH_KEY(condition, format, ...)                     \
  TW_REQUIRE(condition, "%s.loader=%s: " format "%s", operand->name, \
             LOADERS[operand->config.loader].name, __VA_ARGS__)

static tw_status validate_boxes(const tw_kernel *kernel, const tw_operand *operand,
                                tw_error *error) {
  const tw_operand_config *config = &operand->config;
  REQUIRE(config->tiling == TW_TILING_TMA || config->tiling == TW_TILING_STRIDED,
          "a box fills a run of whole slices; use tiling=tma or strided");
  REQUIRE(config->padding == 0 || operand->keeps_blocks,
          "the copy engine does not pad; use a swizzle");
  REQUIRE(config->padding >= operand->skew,
          "a box starts up to %u bytes before its blocks; use at least that much padding",
          operand->skew);
  REQUIRE(kernel->own.teams == 1, "a work-group has one set of tensor maps; use teams=1");
  const uint32_t bytes = operand->box_length * tw_element_bytes(operand->stage.dtype);
  const uint32_t slices = tw_elements_per_stage(&operand->stage) /
                          tw_elements_per_stage_along_contiguous_dim(&operand->stage);
  const uint32_t length = operand->box_length / operand->box_word;
  REQUIRE(slices <= TW_MAX_BOX_EXTENT && length <= TW_MAX_BOX_EXTENT,
          "a box of %u x %u elements is more than %d either way", slices, length,
          TW_MAX_BOX_EXTENT);
  REQUIRE(config->swizzle ? bytes == 16U << config->swizzle : bytes % 16 == 0,
          "a box's slices have %u bytes; they must be as long as the swizzle, or with none a "
          "multiple of 16",
          bytes);
  const uint32_t alignment = (uint32_t)BOX_ALIGNMENT << config->swizzle;
  REQUIRE(slices * bytes % alignment == 0, "a box of %u bytes is not a multiple of %u",
          slices * bytes, alignment);
  return TW_OK;
}

static tw_status validate_lines(const tw_kernel *kernel, const tw_operand *operand,
                                tw_error *error) {
  const tw_stage_memory_config *stage = &operand->stage;
  const tw_walk walk = LOADERS[operand->config.loader].walk;
  const uint32_t planes = tw_loading_planes(&kernel->own);
  const uint32_t tile_length = operand->global.layout == TW_COL_MAJOR
                                   ? stage->elements_per_tile_along_row
                                   : stage->elements_per_tile_along_col;
  REQUIRE(!tw_walks_tiles(walk, operand->config.tiling) || tile_length % stage->vector_size == 0,
          "lines of %u elements do not divide a tile's %u; use a smaller vector_size",
          stage->vector_size, tile_length);
  const uint32_t tiles = tw_tiles_per_stage(stage);
  REQUIRE(walk != TW_WALK_TILEWISE || tiles % planes == 0,
          "%u planes do not divide the stage's %u tiles; use a number of planes that does, or a "
          "cyclic loader",
          planes, tiles);
  REQUIRE(walk != TW_WALK_ORDERED || operand->config.tiling == TW_TILING_ORDERED,
          "a plane's own tiles are contiguous only with tiling=ordered");
  REQUIRE(walk != TW_WALK_ORDERED ||
              kernel->own.planes == kernel->own.partitions_m * kernel->own.partitions_n,
          "several planes share each of these tiles; use a cyclic loader");
  return TW_OK;
}

tw_status tw_loader_validate_with_config(const tw_kernel *kernel, const tw_operand *operand,
                                         tw_error *error) {
  const tw_operand_config *config = &operand->config;
  const tw_loader_info *loader = &LOADERS[config->loader];
  REQUIRE(!kernel->tile.splits_to_tf32 || (loader->walk != TW_WALK_NONE && !loader->is_async),
          "tf32x3 splits each element on its way to the stage; use a sync loader");
  // Such a tile's blocks start at any multiple of its own extent.
  const uint32_t outer = operand->side == TW_LHS ? kernel->own.tile_m : kernel->own.tile_n;
  REQUIRE(operand->global.form != TW_EXPANDED || !kernel->tile.kind->minds_edges ||
              outer % 2 == 0 || config->vector_size == 1 ||
              tw_k_is_contiguous(operand->side, operand->global.layout),
          "a line would start within a complex number; use vector_size=1, or an even tile");
  switch (loader->walk) {
    case TW_WALK_NONE:
      REQUIRE(config->tiling == TW_TILING_STRIDED && !config->swizzle && !config->padding,
              "there is no stage to tile, swizzle or pad; use another loader");
      REQUIRE(operand->reads.start % config->vector_size == 0,
              "this tile starts its reads every %u elements, which vector_size=%u does not divide",
              operand->reads.start, config->vector_size);
      return TW_OK;
    case TW_WALK_SLICES:
      REQUIRE(config->tiling == TW_TILING_STRIDED && !config->swizzle,
              "it copies whole slices, which stay whole only with tiling=strided and no swizzle");
      REQUIRE(kernel->own.teams == 1, "the whole work-group makes each copy; use teams=1");
      return TW_OK;
    case TW_WALK_BOXES:
      return validate_boxes(kernel, operand, error);
    default:
      return validate_lines(kernel, operand, error);
  }
}

tw_status tw_loader_validate_with_problem(const tw_operand *operand, tw_error *error) {
  const tw_operand_config *config = &operand->config;
  const tw_loader_info *loader = &LOADERS[config->loader];
  const bool moves_slices = loader->walk == TW_WALK_NONE || loader->walk == TW_WALK_SLICES ||
                            loader->walk == TW_WALK_BOXES;
  if (config->stage_layout != operand->global.layout) {
    REQUIRE(
        !moves_slices,
        "it keeps the layout of global memory; leave stage_layout unpinned, or use a sync loader");
    REQUIRE(!loader->is_async || config->vector_size == 1,
            "a plain copy transposes only single elements; use vector_size=1, or a sync loader");
  }
  REQUIRE(!loader->is_async || !operand->global.form || (!moves_slices && config->vector_size == 1),
          "a plain copy rearranges complex numbers only part by part; use pack=on, a sync loader, "
          "or one of lines with vector_size=1");
  REQUIRE(!loader->is_async ||
              (operand->stage.dtype == operand->moved_dtype && !tw_changes_elements(operand)),
          "a plain copy cannot turn %s%s into %s; use a sync loader",
          tw_is_scaled(&operand->global) ? "scaled " : "",
          tw_dtype_info_of(operand->global.dtype)->name,
          tw_dtype_info_of(config->stage_dtype)->name);
  REQUIRE(loader->walk != TW_WALK_BOXES || operand->global.alignment >= 16,
          "the copy engine needs offset, ld and batch strides in multiples of 16 bytes, not %u; "
          "use pack=on, or another loader",
          operand->global.alignment);
  return TW_OK;
}

uint32_t tw_loader_max_round_plane_count(tw_loader loader, const tw_stage_memory_config *stage,
                                         uint32_t plane_dim) {
  if ((uint32_t)loader >= TW_LOADER_COUNT || !stage->vector_size || !plane_dim) return 0;
  switch (LOADERS[loader].walk) {
    case TW_WALK_CYCLIC:
    case TW_WALK_STRIDED:
      return (uint32_t)tw_ceil_div(tw_elements_per_stage(stage) / stage->vector_size, plane_dim);
    case TW_WALK_TILEWISE:
    case TW_WALK_ORDERED:
      return tw_tiles_per_stage(stage);
    default:
      return 0;
  }
}
