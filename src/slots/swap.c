#include "slots/swap.h"

#include "slots/schedule.h"

static void exchange(uint32_t *left, uint32_t *right) {
  const uint32_t kept = *left;
  *left = *right;
  *right = kept;
}

static tw_operand_class transposed(tw_operand_class operand) {
  operand.layout = operand.layout == TW_ROW_MAJOR ? TW_COL_MAJOR : TW_ROW_MAJOR;
  exchange(&operand.block_rows, &operand.block_cols);
  return operand;
}

tw_signature tw_swap_signature(const tw_signature *signature) {
  tw_signature swapped = *signature;
  swapped.operands[TW_LHS] = transposed(signature->operands[TW_RHS]);
  swapped.operands[TW_RHS] = transposed(signature->operands[TW_LHS]);
  swapped.out = transposed(signature->out);
  if (signature->bias_axis != TW_BIAS_NONE)
    swapped.bias_axis = signature->bias_axis == TW_BIAS_PER_ROW ? TW_BIAS_PER_COL : TW_BIAS_PER_ROW;
  for (size_t nth = 0; nth < signature->argument_count; nth++) {
    tw_argument_class *argument = &swapped.arguments[nth];
    if (!argument->dtype) continue;
    argument->layout = argument->layout == TW_ROW_MAJOR ? TW_COL_MAJOR : TW_ROW_MAJOR;
    if (argument->kind != TW_ARGUMENT_PER_ELEMENT)
      argument->kind = TW_ARGUMENT_PER_ROW + TW_ARGUMENT_PER_COL - argument->kind;
  }
  return swapped;
}

static tw_config mirror_keys(const tw_config *config) {
  tw_config mirrored = *config;
  exchange(&mirrored.tile_m, &mirrored.tile_n);
  exchange(&mirrored.stage_m, &mirrored.stage_n);
  exchange(&mirrored.lanes_m, &mirrored.lanes_n);
  exchange(&mirrored.partitions_m, &mirrored.partitions_n);
  mirrored.operands[TW_LHS] = config->operands[TW_RHS];
  mirrored.operands[TW_RHS] = config->operands[TW_LHS];
  return mirrored;
}

tw_config tw_swap_config(const tw_config *config) {
  tw_config swapped = mirror_keys(config);
  swapped.schedule = tw_schedule_mirror_row(config->schedule);
  for (int side = 0; side < 2; side++) {
    tw_operand_config *operand = &swapped.operands[side];
    operand->stage_layout = operand->stage_layout == TW_ROW_MAJOR ? TW_COL_MAJOR : TW_ROW_MAJOR;
    if (operand->tiling == TW_TILING_ROW_MAJOR)
      operand->tiling = TW_TILING_COL_MAJOR;
    else if (operand->tiling == TW_TILING_COL_MAJOR)
      operand->tiling = TW_TILING_ROW_MAJOR;
  }
  return swapped;
}

tw_pins tw_swap_pins(const tw_pins *pins) {
  return (tw_pins){tw_swap_config(&pins->value), mirror_keys(&pins->given)};
}
