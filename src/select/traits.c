#include "select/traits.h"

#include "select/complete.h"
#include "select/complete_loading.h"
#include "slots/loader.h"
#include "slots/pipeline.h"
#include "slots/realign.h"
#include "slots/scaling.h"
#include "slots/swap.h"

static bool pins_ordered(const tw_pins *pins) {
  const tw_operand_config *lhs = &pins->value.operands[TW_LHS];
  return tw_pipeline_at(pins->value.pipeline)->orders_lhs || lhs->tiling == TW_TILING_ORDERED ||
         tw_walk_of(lhs) == TW_WALK_ORDERED;
}

// Each operand keeps its own kind of fp8.
static tw_dtype stage_of(const tw_operand_class *operand, tw_dtype dtype) {
  return tw_dtype_is_float_of(dtype, 8) ? operand->dtype : dtype;
}

static bool lhs_can_stay_packed(const tw_signature *signature, tw_dtype dtype,
                                const tw_profile *profile) {
  const tw_operand_class *lhs = &signature->operands[TW_LHS];
  const tw_operand_class *rhs = &signature->operands[TW_RHS];
  const tw_operand_config copied = {.loader = TW_LOADER_ASYNC_PARTIAL_TMA, .stage_dtype = dtype};
  return profile->features & TW_FEATURE_TMA && tw_dtype_is_float_of(dtype, 16) &&
         tw_keeps_blocks(lhs, TW_LHS, &copied) && (lhs->alignment >= 16 || tw_is_ragged(lhs)) &&
         rhs->dtype == dtype && !tw_is_scaled(rhs) && rhs->alignment >= 16;
}

// Whether the instruction can do the multiplying, where the sums take the scales.
static bool suits_scales(const tw_signature *signature, const tw_tile *tile, tw_dtype dtype,
                         const tw_profile *profile) {
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    if (!tw_scales_sums_in_groups(operand, side, stage_of(operand, dtype))) continue;
    const bool takes_ones =
        tile->works_in_steps || (side == TW_LHS && lhs_can_stay_packed(signature, dtype, profile));
    if (tw_scale_depth(operand, side) % tw_instruction_depth(tile->instructions, dtype) ||
        (tw_leaves_zero_points_to_sums(operand, dtype) && !takes_ones))
      return false;
  }
  return true;
}

// The first tile of this many planes whose instruction is at hand for these types, if there is one.
static const tw_tile *find_instruction(const tw_signature *signature, const tw_profile *profile,
                                       bool is_of_group, uint32_t plane_dim, bool emulates) {
  const tw_tile *tile = NULL;
  for (uint32_t row = 0; (tile = tw_tile_at(row)); row++) {
    const tw_instruction *form = tw_instruction_for(tile, plane_dim);
    if (form && (tile->partition_planes > 1) == is_of_group &&
        (emulates || profile->features & form->feature) &&
        tw_instruction_takes(form, tw_matrix_dtype(signature, tile, profile)) &&
        suits_scales(signature, tile, tw_matrix_dtype(signature, tile, profile), profile))
      break;
  }
  return tile;
}

// The pinned tile, or else the device's own instruction for a plane, or else the first tile.
static const tw_tile *main_tile_for(const tw_signature *signature, const tw_pins *pins,
                                    const tw_profile *profile) {
  if (pins->given.tile) return tw_tile_at(pins->value.tile);
  const uint32_t plane_dim = pins->given.plane_dim ? pins->value.plane_dim : profile->plane_dim;
  const tw_tile *found =
      find_instruction(signature, profile, false, plane_dim, pins->value.emulate);
  for (uint32_t row = 0; !found; row++) {
    if (!pins->value.emulate || tw_tile_can_be_emulated(tw_tile_at(row))) found = tw_tile_at(row);
  }
  return found;
}

static uint32_t copying_traits(const tw_operand_class *rhs, const tw_profile *profile,
                               bool may_realign) {
  const uint32_t traits = (profile->features & TW_FEATURE_TMA ? TW_HAS_TMA : 0) |
                          (tw_dtype_is_packed(rhs->dtype) ? TW_RHS_IS_PACKED : 0);
  if (!(profile->features & TW_FEATURE_CP_ASYNC)) return traits;
  if (tw_dtype_info_of(rhs->dtype)->kind != TW_KIND_BLOCK) return traits | TW_HAS_CP_ASYNC;
  // cp.async moves 4 bytes at least, and so few are far slower than lines that are realigned.
  const uint32_t least = may_realign ? 8 : 4;
  const bool is_in_words = (rhs->alignment | tw_seed_packed_bytes(rhs->dtype)) % least == 0;
  return traits | TW_HAS_CP_ASYNC | (is_in_words ? TW_HAS_BLOCKS : TW_HAS_ODD_BLOCKS);
}

// Whether whole tiles of Rhs's columns have one scale.
static bool shares_scales(const tw_operand_class *rhs) {
  return tw_is_scaled(rhs) && rhs->block_cols % 64 == 0;
}

static bool may_pack(const tw_orientation *way, tw_side side) {
  return !tw_device_picks(&way->signature) &&
         (!way->pins.given.operands[side].pack || way->pins.value.operands[side].pack);
}

// Seeds for a matrix tile see an operand that a pack will round as the copy that it makes.
static tw_signature after_rounding(const tw_orientation *way) {
  tw_signature signature = way->signature;
  for (tw_side side = TW_LHS; side <= TW_RHS && tw_tile_is_matrix(way->main_tile); side++) {
    tw_operand_class *operand = &signature.operands[side];
    if (!tw_dtype_is_float_of(operand->rounds_to, 16) || !may_pack(way, side)) continue;
    operand->dtype = operand->rounds_to;
    operand->alignment = TW_MAX_ALIGNMENT;
  }
  return signature;
}

static bool rhs_realigns_if_swapped(const tw_signature *signature, tw_dtype dtype,
                                    const tw_profile *profile) {
  if (!tw_is_ragged(&signature->operands[TW_RHS])) return false;
  const tw_signature swapped = tw_swap_signature(signature);
  return lhs_can_stay_packed(&swapped, dtype, profile);
}

static uint32_t traits_of(const tw_orientation *way, const tw_request *request) {
  const tw_signature rounded = after_rounding(way), *signature = &rounded;
  const tw_pins *pins = &way->pins;
  const tw_profile *profile = request->profile;
  const bool has_matrix = tw_tile_is_matrix(way->main_tile);
  const tw_dtype dtype = tw_matrix_dtype(signature, way->main_tile, profile);
  const tw_tile *group_tile = way->main_tile->partition_planes > 1 ? way->main_tile
                              : has_matrix && !pins->given.tile
                                  ? find_instruction(signature, profile, true, 0, false)
                                  : NULL;
  const bool has_lanes = pins->value.lanes_m > 1 || pins->value.lanes_n > 1;
  const uint32_t plane_dim =
      pins->given.plane_dim ? pins->value.plane_dim : way->main_tile->plane_dim;
  const bool on_cpu = !has_matrix && (plane_dim ? tw_unit_kind_of(plane_dim)->has_wide_vectors
                                                : profile->is_cpu && !has_lanes &&
                                                      !tw_asks_for_warps(&pins->value));
  const bool splits = has_matrix && signature->precision == TW_PRECISION_TF32X3;
  uint32_t traits =
      (on_cpu ? TW_ON_CPU : TW_ON_GPU) | (has_matrix ? TW_HAS_MATRIX : 0) |
      (group_tile ? TW_HAS_GROUP_MATRIX : 0) | (tw_sum_dtype(signature) == TW_F64 ? TW_IS_F64 : 0) |
      (splits ? TW_SPLITS | TW_PROMOTES
              : TW_IS_COPYABLE | TW_CAN_BE_COPIED | TW_CAN_FETCH_LHS | TW_COPIES_IN_WORDS) |
      (signature->out.form ? TW_IS_COMPLEX : 0) |
      (tw_has_long_epilogue(signature) ? TW_HAS_LONG_EPILOGUE : 0) |
      (has_matrix && tw_dtype_is_float_of(dtype, 8) ? TW_PROMOTES : 0) |
      (request->workload->batches > 1 ? TW_IS_BATCHED : 0) | (request->widely ? TW_IS_TUNING : 0);
  if (dtype == TW_I8 && tw_sum_dtype(signature) != TW_I32 && !signature->may_sum_codes)
    traits |= TW_PROMOTES;
  if (signature->precision == TW_PRECISION_TF32 && profile->features & TW_FEATURE_TMA)
    traits |= TW_BOXES_ROUND;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand_class *operand = &signature->operands[side];
    const bool along_k = tw_k_is_contiguous(side, operand->layout);
    const bool can_be_copied = tw_can_be_copied(operand, has_matrix ? dtype : TW_DTYPE_DEFAULT);
    const bool converts = !can_be_copied || operand->form ||
                          (dtype && tw_element_bytes(dtype) != tw_element_bytes(operand->dtype));
    const bool transposes = group_tile && !along_k && tw_tile_needs_k_contiguous(group_tile, dtype);
    if (transposes) traits |= TW_NEEDS_TRANSPOSE;
    if (along_k) traits |= side == TW_LHS ? TW_LHS_ALONG_K : TW_RHS_ALONG_K;
    if (tw_is_quantised(operand)) traits |= TW_IS_QUANTISED;
    if (has_matrix && tw_scales_sums_in_groups(operand, side, stage_of(operand, dtype)))
      traits |= TW_SCALES_SUMS | TW_PROMOTES |
                (side == TW_RHS && !shares_scales(operand) ? TW_SCALES_COLUMNS : 0);
    if (operand->alignment < 16 || converts) traits &= ~(TW_IS_COPYABLE | TW_BOXES_ROUND);
    if (transposes) traits &= ~TW_IS_COPYABLE;
    const bool can_pack = may_pack(way, side);
    const bool can_arrive = can_be_copied && (can_pack || (operand->alignment >= 16 && !converts));
    const bool can_lie_right = can_arrive && (can_pack || !transposes);
    if (!can_lie_right) traits &= ~TW_CAN_BE_COPIED;
    if (!(side == TW_LHS ? can_arrive && transposes : can_lie_right)) traits &= ~TW_CAN_FETCH_LHS;
    if (side == TW_RHS && can_be_copied && operand->alignment >= 16 &&
        tw_element_bytes(operand->dtype) < 4)
      traits |= TW_RHS_IS_NARROW;
    if (side == TW_RHS && has_matrix && can_be_copied && converts && !operand->form && along_k &&
        operand->alignment >= 16 && profile->features & TW_FEATURE_CP_ASYNC)
      traits |= TW_HAS_BYTES;
    // A kernel for each degree of an alignment that follows m would be too many.
    const bool follows_m = (side == TW_LHS) != pins->value.swap && !along_k;
    if (operand->alignment < (follows_m ? 16 : 4) || converts ||
        tw_element_bytes(operand->dtype) != 2)
      traits &= ~TW_COPIES_IN_WORDS;
  }
  if (lhs_can_stay_packed(signature, dtype, profile))
    traits |= TW_LHS_CAN_STAY_PACKED |
              (signature->operands[TW_LHS].zero_point_dtype ? TW_SCALES_SUMS | TW_PROMOTES : 0);
  const bool may_realign = group_tile && rhs_realigns_if_swapped(signature, dtype, profile);
  traits |= copying_traits(&signature->operands[TW_RHS], profile, may_realign);
  const tw_operand_class *lhs = &signature->operands[TW_LHS];
  const bool is_native =
      lhs->dtype == tw_sum_dtype(signature) && !tw_is_scaled(lhs) && lhs->form != TW_EXPANDED;
  return traits | (is_native ? TW_LHS_IS_NATIVE : 0);
}

void tw_orient(const tw_request *request, bool swap, tw_orientation *way) {
  const tw_signature *signature = &request->workload->signature;
  const tw_pins *pins = request->pins;
  const bool is_forced = pins->given.swap || pins_ordered(pins);
  way->signature = swap ? tw_swap_signature(signature) : *signature;
  way->pins = swap ? tw_swap_pins(pins) : *pins;
  way->pins.value.swap = swap;
  way->is_allowed = !is_forced || swap == (pins->given.swap && pins->value.swap);
  way->is_natural = is_forced || way->signature.out.layout == TW_ROW_MAJOR;
  way->main_tile = main_tile_for(&way->signature, pins, request->profile);
  way->traits = traits_of(way, request);
}
