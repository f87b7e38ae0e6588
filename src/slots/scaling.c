#include "slots/scaling.h"

#include <math.h>

#include "slots/loader.h"
#include "slots/tile.h"

// Against so few, multiplying by ones costs less than subtracting zero points from each code.
enum { FEW_COLS = 16 };

// The type of the codes, where they and their scales come apart.
static tw_dtype code_dtype_of(const tw_operand_class *operand) {
  const tw_ggml_format *format = tw_dtype_info_of(operand->dtype)->ggml;
  return format ? format->code_dtype : tw_is_scaled(operand) ? operand->dtype : TW_DTYPE_DEFAULT;
}

bool tw_leaves_scales_to_sums(const tw_operand_class *operand, tw_dtype stage) {
  const tw_dtype codes = code_dtype_of(operand);
  if (codes && tw_element_bytes(stage) == 1)
    return stage == operand->dtype && !operand->zero_point_dtype;
  return codes && tw_dtype_is_float_of(stage, 16) && tw_dtype_holds(stage, codes) &&
         !tw_stage_holds_blocks(stage, operand->dtype);
}

bool tw_leaves_zero_points_to_sums(const tw_operand_class *operand, tw_dtype stage) {
  if (!operand->zero_point_dtype || !tw_leaves_scales_to_sums(operand, stage)) return false;
  const tw_number_format *codes = &tw_dtype_info_of(operand->dtype)->number;
  const tw_number_format *zeros = &tw_dtype_info_of(operand->zero_point_dtype)->number;
  const double difference = fmax(codes->highest - zeros->lowest, zeros->highest - codes->lowest);
  return codes->mantissa_bits || zeros->mantissa_bits ||
         difference > 2 << tw_dtype_info_of(stage)->number.mantissa_bits;
}

uint32_t tw_scale_depth(const tw_operand_class *operand, tw_side side) {
  const tw_ggml_format *format = tw_dtype_info_of(operand->dtype)->ggml;
  if (format) return (uint32_t)format->group_elements;
  return side == TW_LHS ? operand->block_cols : operand->block_rows;
}

static bool sums_take_scales(const tw_operand_class *operand, tw_dtype stage) {
  return tw_leaves_scales_to_sums(operand, stage) &&
         (operand->scale_dtype || !tw_is_scaled(operand));
}

bool tw_scales_sums_in_groups(const tw_operand_class *operand, tw_side side, tw_dtype stage) {
  return tw_leaves_zero_points_to_sums(operand, stage) ||
         (sums_take_scales(operand, stage) && tw_scale_depth(operand, side));
}

// A lane's runs in one tile lie within its rows, and within the columns of a patch.
static uint32_t span_of(const tw_tile_plan *tile, const tw_operand *operand, uint32_t tile_m) {
  if (tw_dtype_info_of(operand->global.dtype)->ggml) return 1;
  const bool is_lhs = operand->side == TW_LHS;
  const uint32_t block = is_lhs ? operand->global.block_rows : operand->global.block_cols;
  if (block && operand->global.picking == TW_PICKED_BY_GROUP) return 1;
  const uint32_t span = tw_common_divisor(is_lhs ? tile->partition_m : tile->partition_n, block);
  return span % (is_lhs ? tile_m : tile->patch_n) ? 1 : span;
}

tw_status tw_derive_scaling(tw_kernel *kernel, tw_error *error) {
  tw_scaling_plan *plan = &kernel->scaling;
  tw_tile_plan *tile = &kernel->tile;
  *plan = (tw_scaling_plan){.fragment = "scaling/elements", .group_k = kernel->own.stage_k};
  uint32_t zero_points = 0;
  bool takes_ones = tile->kind->works_in_steps;
  for (tw_side side = TW_LHS; side <= TW_RHS && tile->instruction; side++) {
    tw_operand *operand = &kernel->operands[side];
    const tw_dtype stage = operand->config.stage_dtype;
    const bool is_decoded =
        operand->is_fetched && tw_keeps_blocks(&operand->global, side, &operand->config);
    const bool has_bare_codes = is_decoded && operand->global.zero_point_dtype &&
                                tw_leaves_scales_to_sums(&operand->global, stage);
    operand->sums_take_zero_points = tw_leaves_zero_points_to_sums(&operand->global, stage) ||
                                     (has_bare_codes && tile->partition_n <= FEW_COLS);
    operand->sums_take_scales = sums_take_scales(&operand->global, stage);
    operand->fragments_take_zero_points = has_bare_codes && !operand->sums_take_zero_points;
    if (!operand->sums_take_scales && !operand->sums_take_zero_points &&
        !operand->fragments_take_zero_points)
      continue;
    takes_ones |= is_decoded && operand->sums_take_zero_points;
    operand->scales_at_end = operand->sums_take_scales && !tw_scale_depth(&operand->global, side);
    operand->scale_span = span_of(tile, operand, kernel->own.tile_m);
    zero_points += operand->sums_take_zero_points;
    plan->in_groups |= tw_scales_sums_in_groups(&operand->global, side, stage) || has_bare_codes;
    plan->group_k = tw_common_divisor(plan->group_k, tw_scale_depth(&operand->global, side));
  }
  if (!plan->in_groups) return TW_OK;
  TW_REQUIRE(kernel->own.partitions_k == 1,
             "partitions_k=%u: scales that change along k meet the sums of whole stages; use "
             "partitions_k=1",
             kernel->own.partitions_k);
  plan->fragment = "scaling/groups";
  tile->is_async = false;
  // Only a tile that loads its fragments can put ones in their place, and only on one side.
  plan->is_plain = plan->group_k % kernel->own.tile_k || zero_points > takes_ones;
  if (plan->is_plain) {
    plan->fragment = "scaling/plainly";
    plan->group_k = kernel->own.stage_k;
  }
  return TW_OK;
}
