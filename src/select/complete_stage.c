#include "select/complete_stage.h"

#include "slots/loader.h"
#include "slots/realign.h"

typedef struct {
  uint32_t tile, stage;
} extents;

static extents extents_along(const tw_config *config, tw_side side, uint32_t layout) {
  if (tw_k_is_contiguous(side, layout)) return (extents){config->tile_k, config->stage_k};
  return side == TW_LHS ? (extents){config->tile_m, config->stage_m}
                        : (extents){config->tile_n, config->stage_n};
}

static uint32_t packed_length(const tw_draft *draft, tw_side side) {
  const tw_dtype_info *type = tw_dtype_info_of(draft->loaded[side].dtype);
  return tw_or_one(draft->config.stage_k / type->block_elements) * type->block_bytes;
}

static bool realigns(const tw_draft *draft, tw_side side) {
  return draft->seed->needs & (TW_LHS_CAN_STAY_PACKED | TW_HAS_ODD_BLOCKS) &&
         tw_may_realign(draft->loaded, side, &draft->config);
}

static uint32_t vector_size_for(const tw_draft *draft, tw_side side) {
  const tw_config *config = &draft->config;
  const tw_operand_config *operand = &config->operands[side];
  const tw_operand_class *global = &draft->loaded[side];
  const tw_loader_info *loader = tw_loader_info_of(operand->loader);
  const bool is_packed = tw_dtype_is_packed(global->dtype);
  const uint32_t bytes = tw_dtype_unit_bytes(global->dtype);
  const extents along = extents_along(config, side, global->layout);
  if (tw_keeps_blocks(global, side, operand))
    return realigns(draft, side) ? TW_MAX_ALIGNMENT
                                 : tw_lowest_bit(global->alignment | packed_length(draft, side));
  uint32_t width = 16;
  if (draft->unit_kind->has_wide_vectors) {
    if (draft->tile->wants_panels) width = draft->profile->vector_bytes / tw_draft_sum_bytes(draft);
  } else if (is_packed) {
    // Blocks are read two bytes at a time, so long lines scatter a plane's loads over many slices.
    if (loader->walk != TW_WALK_NONE) width = 8;
  } else {
    // Lanes read unaligned elements side by side, a word's worth each.
    width = global->alignment >= 16 ? 16 / bytes : loader->is_async ? 1 : TW_MAX(4 / bytes, 1);
    if (loader->is_async && draft->seed->needs & TW_COPIES_IN_WORDS)
      width = TW_MIN(global->alignment, 16) / bytes;
    // Narrower lines, rather than idle units.
    const uint32_t units = tw_loading_planes(config) * config->plane_dim;
    const uint32_t elements =
        (side == TW_LHS ? config->stage_m : config->stage_n) * config->stage_k;
    while (loader->walk != TW_WALK_NONE && !loader->is_async && width > 1 && width * bytes > 4 &&
           elements / width < units)
      width /= 2;
  }
  if (loader->is_async && (operand->stage_layout != global->layout || global->form)) return 1;
  if (loader->walk == TW_WALK_NONE && !draft->tile->direct_start) return 1;
  if (loader->walk == TW_WALK_NONE)
    return tw_lowest_bit(
        width | draft->tile->direct_start(config, side, tw_k_is_contiguous(side, global->layout)));
  const bool walks_tiles = tw_walks_tiles(loader->walk, operand->tiling);
  const bool fills_panels =
      draft->unit_kind->has_wide_vectors && operand->tiling != TW_TILING_STRIDED;
  // A stage of boxes has tiles as long as its swizzle.
  const bool has_long_tiles = draft->tile->reads_boxes && operand->stage_layout == global->layout;
  return tw_lowest_bit(
      width | ((walks_tiles && !has_long_tiles) || fills_panels ? along.tile : along.stage));
}

static uint32_t swizzle_for(const tw_draft *draft, tw_side side) {
  const tw_config *config = &draft->config;
  const tw_operand_config *operand = &config->operands[side];
  const extents along = extents_along(config, side, operand->stage_layout);
  const bool along_k = tw_k_is_contiguous(side, operand->stage_layout);
  uint32_t length = operand->tiling == TW_TILING_STRIDED ? along.stage : along.tile;
  if (draft->tile->reads_boxes)
    length = tw_lowest_bit((along_k ? along.stage : along.tile) |
                           128 / tw_element_bytes(operand->stage_dtype));
  if (tw_keeps_blocks(&draft->loaded[side], side, operand)) return TW_SWIZZLE_NONE;
  const bool is_boxed = tw_loader_info_of(operand->loader)->walk == TW_WALK_BOXES;
  if (is_boxed && draft->tile->reads_quarters && operand->tiling == TW_TILING_TMA) {
    const uint32_t partitions = along_k          ? 1
                                : side == TW_LHS ? config->partitions_m
                                                 : config->partitions_n;
    length = tw_lowest_bit(along.stage / partitions | 128 / tw_element_bytes(operand->stage_dtype));
  }
  const bool has_matrix_tiles =
      draft->tile->reads_quarters && operand->tiling != TW_TILING_STRIDED && !operand->padding;
  if (!draft->tile->reads_boxes && !has_matrix_tiles && !(is_boxed && draft->tile->reads_quarters))
    return TW_SWIZZLE_NONE;
  return tw_swizzle_spanning(length * tw_element_bytes(operand->stage_dtype));
}

// Padding moves each slice to other banks, where lanes reach across slices.
static uint32_t padding_for(const tw_draft *draft, tw_side side) {
  const tw_config *config = &draft->config;
  const tw_operand_config *operand = &config->operands[side];
  const tw_walk walk = tw_loader_info_of(operand->loader)->walk;
  if (tw_keeps_blocks(&draft->loaded[side], side, operand)) {
    const uint32_t length = packed_length(draft, side);
    if (walk != TW_WALK_BOXES) return length % 32 && !realigns(draft, side) ? 0 : 16;
    return ((uint32_t)tw_round_up(length + tw_greatest_skew(length), 16) | 16) - length;
  }
  if (walk == TW_WALK_NONE || walk == TW_WALK_BOXES || operand->swizzle ||
      !draft->unit_kind->has_banks || operand->tiling != TW_TILING_STRIDED ||
      draft->tile->takes_any_stage)
    return 0;
  const uint32_t bytes = tw_element_bytes(operand->stage_dtype);
  const bool along_k = tw_k_is_contiguous(side, operand->stage_layout);
  if (tw_tile_is_matrix(draft->tile))
    return bytes == 8 ? 4 : bytes == 4 && !along_k ? 8 : 16 / bytes;
  return along_k || operand->stage_layout != draft->loaded[side].layout ? 16 / bytes : 0;
}

void tw_complete_stage(tw_draft *draft, tw_side side) {
  CHOOSE(operands[side].vector_size, vector_size_for(draft, side));
  CHOOSE(operands[side].swizzle, swizzle_for(draft, side));
  CHOOSE(operands[side].padding, padding_for(draft, side));
}
