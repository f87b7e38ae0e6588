// Completes an operand's lines, and how its stage avoids bank conflicts.
#include "select/draft.h"

typedef struct {
  uint32_t tile, stage;
} extents;

static extents extents_along(const tw_config *config, tw_side side, uint32_t layout) {
  if (tw_k_is_contiguous(side, layout)) return (extents){config->tile_k, config->stage_k};
  return side == TW_LHS ? (extents){config->tile_m, config->stage_m}
                        : (extents){config->tile_n, config->stage_n};
}

// Where the tile's reads of a direct operand start: see `granule` in tw_operand.
static uint32_t direct_line(const tw_config *config, tw_side side, uint32_t layout) {
  const bool along_k = tw_k_is_contiguous(side, layout);
  const uint32_t lanes = side == TW_LHS ? config->lanes_m : config->lanes_n;
  const uint32_t outer = TW_MAX(extents_along(config, side, layout).tile / lanes, 1);
  if (config->tile >= TW_TILE_MMA)
    return along_k ? TW_MAX(4 / tw_element_bytes(config->operands[side].stage_dtype), 1) : 1;
  if (config->tile == TW_TILE_REGISTER)
    return along_k || (config->plane_dim == 1 && side == TW_LHS) ? 1 : outer;
  if (along_k) return TW_MAX(config->tile_k * config->lanes_n / config->plane_dim, 1);
  return side == TW_LHS ? 1 : outer;
}

static uint32_t packed_length(const tw_draft *draft, tw_side side) {
  const tw_dtype_info *type = tw_dtype_info_of(draft->signature->operands[side].dtype);
  return draft->config.stage_k / type->block_elements * type->block_bytes;
}

static uint32_t vector_size_for(const tw_draft *draft, tw_side side) {
  const tw_config *config = &draft->config;
  const tw_operand_config *operand = &config->operands[side];
  const tw_operand_class *global = &draft->signature->operands[side];
  const tw_loader_info *loader = tw_loader_info_of(operand->loader);
  const bool is_packed = tw_dtype_is_packed(global->dtype);
  const uint32_t bytes = tw_dtype_unit_bytes(global->dtype);
  const extents along = extents_along(config, side, global->layout);
  if (tw_stays_packed(global, operand->loader))
    return tw_lowest_bit(global->alignment | packed_length(draft, side));
  uint32_t width = 16;
  if (config->plane_dim == 1) {
    if (config->tile == TW_TILE_REGISTER)
      width = draft->profile->vector_bytes / tw_element_bytes(tw_sum_dtype(draft->signature));
  } else if (is_packed) {
    // Blocks are read two bytes at a time, so long lines scatter a plane's loads over many slices.
    if (loader->walk != TW_WALK_NONE) width = 8;
  } else {
    // Lanes read unaligned elements side by side, a word's worth each.
    width = global->alignment >= 16 ? 16 / bytes : loader->is_async ? 1 : TW_MAX(4 / bytes, 1);
    if (loader->is_async && draft->seed->needs & TW_COPIES_IN_WORDS)
      width = TW_MIN(global->alignment, 16) / bytes;
    // Narrower lines, rather than idle units.
    const uint32_t units =
        (config->load_planes ? config->load_planes : config->planes) * config->plane_dim;
    const uint32_t elements =
        (side == TW_LHS ? config->stage_m : config->stage_n) * config->stage_k;
    while (loader->walk != TW_WALK_NONE && !loader->is_async && width > 1 && width * bytes > 4 &&
           elements / width < units)
      width /= 2;
  }
  if (loader->is_async && operand->stage_layout != global->layout) return 1;
  if (loader->walk == TW_WALK_NONE)
    return tw_lowest_bit(width | direct_line(config, side, global->layout));
  const bool walks_tiles = loader->walk == TW_WALK_TILEWISE || loader->walk == TW_WALK_ORDERED ||
                           (loader->walk == TW_WALK_CYCLIC && operand->tiling != TW_TILING_STRIDED);
  const bool fills_panels = config->plane_dim == 1 && operand->tiling != TW_TILING_STRIDED;
  // wgmma's stage has tiles as long as its swizzle.
  const bool has_long_tiles =
      config->tile == TW_TILE_WGMMA && operand->stage_layout == global->layout;
  return tw_lowest_bit(
      width | ((walks_tiles && !has_long_tiles) || fills_panels ? along.tile : along.stage));
}

static uint32_t swizzle_for(const tw_draft *draft, tw_side side) {
  const tw_config *config = &draft->config;
  const tw_operand_config *operand = &config->operands[side];
  const extents along = extents_along(config, side, operand->stage_layout);
  const bool along_k = tw_k_is_contiguous(side, operand->stage_layout);
  uint32_t length = operand->tiling == TW_TILING_STRIDED ? along.stage : along.tile;
  if (config->tile == TW_TILE_WGMMA)
    length = tw_lowest_bit((along_k ? along.stage : along.tile) |
                           128 / tw_element_bytes(operand->stage_dtype));
  if (tw_stays_packed(&draft->signature->operands[side], operand->loader)) return TW_SWIZZLE_NONE;
  const bool is_boxed = tw_loader_info_of(operand->loader)->walk == TW_WALK_BOXES;
  if (is_boxed && config->tile == TW_TILE_MMA && operand->tiling == TW_TILING_TMA) {
    const uint32_t partitions = along_k          ? 1
                                : side == TW_LHS ? config->partitions_m
                                                 : config->partitions_n;
    length = tw_lowest_bit(along.stage / partitions | 128 / tw_element_bytes(operand->stage_dtype));
  }
  const bool has_matrix_tiles =
      config->tile == TW_TILE_MMA && operand->tiling != TW_TILING_STRIDED && !operand->padding;
  if (config->tile != TW_TILE_WGMMA && !has_matrix_tiles &&
      !(is_boxed && config->tile == TW_TILE_MMA))
    return TW_SWIZZLE_NONE;
  for (uint32_t swizzle = TW_SWIZZLE_32; swizzle <= TW_SWIZZLE_128; swizzle++) {
    if (length * tw_element_bytes(operand->stage_dtype) == 16U << swizzle) return swizzle;
  }
  return TW_SWIZZLE_NONE;
}

// Padding moves each slice to other banks, where lanes reach across slices.
static uint32_t padding_for(const tw_draft *draft, tw_side side) {
  const tw_config *config = &draft->config;
  const tw_operand_config *operand = &config->operands[side];
  const tw_walk walk = tw_loader_info_of(operand->loader)->walk;
  if (walk != TW_WALK_BOXES && tw_stays_packed(&draft->signature->operands[side], operand->loader))
    return packed_length(draft, side) % 32 ? 0 : 16;
  if (walk == TW_WALK_NONE || walk == TW_WALK_BOXES || operand->swizzle || config->plane_dim == 1 ||
      operand->tiling != TW_TILING_STRIDED || config->tile == TW_TILE_VECMAT)
    return 0;
  const uint32_t bytes = tw_element_bytes(operand->stage_dtype);
  const bool along_k = tw_k_is_contiguous(side, operand->stage_layout);
  if (config->tile >= TW_TILE_MMA) return bytes == 8 ? 4 : bytes == 4 && !along_k ? 8 : 16 / bytes;
  return along_k || operand->stage_layout != draft->signature->operands[side].layout ? 16 / bytes
                                                                                     : 0;
}

void tw_complete_stage(tw_draft *draft, tw_side side) {
  CHOOSE(operands[side].vector_size, vector_size_for(draft, side));
  CHOOSE(operands[side].swizzle, swizzle_for(draft, side));
  CHOOSE(operands[side].padding, padding_for(draft, side));
}
