#include "select/error_bound.h"

#include "slots/scaling.h"
#include "slots/tile.h"

// The most products of fp8 that tensor cores may add in their short sums.
enum { MAX_SHORT_RUN = 256 };

static bool stage_rounds_too_much(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_operand_class *global = &operand->global;
  const tw_dtype stage = operand->config.stage_dtype;
  const tw_operand_class *other = &kernel->operands[!operand->side].global;
  if (tw_sum_dtype(&kernel->signature) == TW_I32 && kernel->sum_dtype != TW_I32) return true;
  if (stage == kernel->sum_dtype || stage == global->rounds_to) return false;
  if (!tw_is_scaled(global) && !tw_dtype_info_of(global->dtype)->ggml)
    return !tw_dtype_holds(stage, global->dtype);
  if (tw_element_bytes(stage) >= 4) return false;
  if (kernel->tile.instruction && tw_leaves_scales_to_sums(global, stage)) return false;
  if (tw_is_scaled(global)) return true;
  const bool has_f16_scales = !tw_dtype_info_of(global->dtype)->ggml->round_d;
  return !tw_stage_holds_blocks(stage, global->dtype) &&
         !(has_f16_scales && (stage == other->dtype || stage == other->rounds_to) &&
           tw_dtype_is_float_of(stage, 16));
}

tw_status tw_check_error_bound(const tw_kernel *kernel, const tw_pins *pins, tw_error *error) {
  const bool swap = kernel->config.swap;
  const tw_operand_config *given = pins->given.operands;
  for (int side = 0; side < 2; side++) {
    const tw_operand *operand = &kernel->operands[side];
    const tw_dtype stage = operand->config.stage_dtype;
    // A matrix tile's stages hold one type, so a pin on either side is for both.
    if (given[side != swap].stage_dtype ||
        (kernel->tile.instruction && given[side == swap].stage_dtype))
      continue;
    const bool has_short_sums = kernel->tile.instruction && tw_dtype_is_float_of(stage, 8);
    TW_REQUIRE(!stage_rounds_too_much(kernel, operand) &&
                   (!has_short_sums || tw_dtype_is_float_of(operand->global.dtype, 8)),
               "%s.stage_dtype=%s would round %s%s more than its error bound allows", operand->name,
               tw_dtype_info_of(stage)->name, tw_is_scaled(&operand->global) ? "scaled " : "",
               tw_dtype_info_of(operand->global.dtype)->name);
  }
  const bool sums_whole_stage = kernel->tile.promotes_sums && !kernel->tile.splits_to_tf32 &&
                                !kernel->tile.kind->works_in_steps;
  TW_REQUIRE(!sums_whole_stage || kernel->own.stage_k <= MAX_SHORT_RUN || pins->given.stage_k,
             "stage_k=%u would add more than %d products of fp8 in short sums", kernel->own.stage_k,
             MAX_SHORT_RUN);
  return TW_OK;
}
