#include "slots/realign.h"

#include "slots/loader.h"
#include "slots/scaling.h"
#include "slots/tile.h"

bool tw_may_realign(const tw_operand_class operands[2], tw_side side, const tw_config *config) {
  const tw_operand_class *operand = &operands[side];
  const tw_operand_config *own = &config->operands[side];
  const tw_dtype_info *type = tw_dtype_info_of(operand->dtype);
  if (!type->ggml || operand->alignment < 2 || tw_walk_of(own) != TW_WALK_STRIDED ||
      !tw_keeps_blocks(operand, side, own) || tw_tile_at(config->tile)->plane != TW_PLANE_NVIDIA ||
      config->emulate)
    return false;
  const uint32_t bytes = tw_or_one(config->stage_k / type->block_elements) * type->block_bytes;
  // A lane finds only the slices of its own fragments, and its sums lie in other columns.
  const bool is_read_for_sums =
      side == TW_RHS &&
      (tw_leaves_scales_to_sums(operand, own->stage_dtype) || tw_is_quantised(&operands[TW_LHS]));
  return (operand->alignment | bytes) % TW_MAX_ALIGNMENT && bytes % 2 == 0 && !is_read_for_sums;
}

void tw_derive_realigning(tw_kernel *kernel) {
  const tw_operand_class loaded[2] = {kernel->operands[TW_LHS].global,
                                      kernel->operands[TW_RHS].global};
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand_config *config = &kernel->operands[side].config;
    kernel->operands[side].realigns =
        kernel->device_features & TW_FEATURE_CP_ASYNC && config->vector_size == TW_MAX_ALIGNMENT &&
        config->padding > 0 && config->padding % TW_MAX_ALIGNMENT == 0 &&
        tw_may_realign(loaded, side, &kernel->own);
  }
}
