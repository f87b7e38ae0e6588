// The loader slot: which strategies exist, and what each can be combined with.
#ifndef TW_SLOTS_LOADER_H
#define TW_SLOTS_LOADER_H

#include "base/numbers.h"
#include "slots/kernel_parts.h"

typedef enum tw_walk {
  TW_WALK_NONE,
  TW_WALK_CYCLIC,
  TW_WALK_STRIDED,
  TW_WALK_TILEWISE,
  TW_WALK_ORDERED,
  TW_WALK_SLICES,
  TW_WALK_BOXES,
} tw_walk;

typedef struct tw_loader_info {
  const char *name;
  tw_walk walk;
  bool is_async;
  bool is_partial;
} tw_loader_info;

const tw_loader_info *tw_loader_info_of(uint32_t loader);

static inline tw_walk tw_walk_of(const tw_operand_config *operand) {
  return tw_loader_info_of(operand->loader)->walk;
}

static inline bool tw_has_walk(const tw_config *config, tw_walk walk) {
  return tw_walk_of(&config->operands[TW_LHS]) == walk ||
         tw_walk_of(&config->operands[TW_RHS]) == walk;
}

// Whether the loader goes tile by tile, so that its lines must lie within tiles.
static inline bool tw_walks_tiles(tw_walk walk, uint32_t tiling) {
  return walk == TW_WALK_TILEWISE || walk == TW_WALK_ORDERED ||
         (walk == TW_WALK_CYCLIC && tiling != TW_TILING_STRIDED);
}

// Whether the loader would bring the operand's blocks, or its bytes along k, as they are, for the
// tile to decode.
static inline bool tw_keeps_blocks(const tw_operand_class *operand, tw_side side,
                                   const tw_operand_config *config) {
  const bool widens_bytes = tw_element_bytes(operand->dtype) == 1 &&
                            tw_k_is_contiguous(side, operand->layout) &&
                            tw_dtype_is_float_of(config->stage_dtype, 16);
  return (widens_bytes || tw_dtype_info_of(operand->dtype)->kind == TW_KIND_BLOCK) &&
         tw_loader_info_of(config->loader)->is_async;
}

// A box starts at a multiple of 16 bytes, which may be so far before a stage of blocks of this
// length.
static inline uint32_t tw_greatest_skew(uint32_t bytes) { return 16 - tw_lowest_bit(bytes | 16); }

// Whether scales or zero points meet the elements on their way to the stage.
static inline bool tw_changes_elements(const tw_operand *operand) {
  return (operand->global.scale_dtype && !operand->sums_take_scales) ||
         (operand->global.zero_point_dtype && !operand->sums_take_zero_points &&
          !operand->fragments_take_zero_points);
}

tw_status tw_loader_validate_with_config(const tw_kernel *kernel, const tw_operand *operand,
                                         tw_error *error);
tw_status tw_loader_validate_with_problem(const tw_operand *operand, tw_error *error);

#endif
