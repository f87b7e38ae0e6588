#include "slots/matrix_tile.h"

void tw_matrix_complete_plane(tw_draft *draft) {
  const tw_config *config = &draft->config;
  const tw_tile *tile = draft->tile;
  const uint32_t own_width = tw_own_plane_dim(draft);
  const tw_instruction *instruction =
      tw_instruction_for(tile, PINNED(plane_dim) ? config->plane_dim : own_width);
  if (!instruction) instruction = tile->instructions;
  CHOOSE(plane_dim, instruction->plane_dim);
  CHOOSE(emulate, !(draft->profile->features & instruction->feature) ||
                      config->plane_dim != own_width ||
                      (tile->plane && PINNED(plane) && config->plane != tile->plane));
}

void tw_matrix_complete_tile(tw_draft *draft) {
  const tw_config *config = &draft->config;
  const tw_instruction *instruction = tw_instruction_for(draft->tile, config->plane_dim);
  if (!instruction) instruction = draft->tile->instructions;
  CHOOSE(lanes_m, 1);
  CHOOSE(lanes_n, 1);
  CHOOSE(tile_m, instruction->m);
  CHOOSE(tile_n, instruction->n);
  CHOOSE(tile_k, tw_instruction_depth(instruction, config->operands[TW_LHS].stage_dtype));
}

uint32_t tw_matrix_direct_start(const tw_config *config, tw_side side, bool along_k) {
  return along_k ? tw_or_one(4 / tw_element_bytes(config->operands[side].stage_dtype)) : 1;
}

tw_status tw_matrix_derive_types(tw_kernel *kernel, const tw_instruction *instruction,
                                 tw_error *error) {
  const char *name = tw_tile_at(kernel->own.tile)->name;
  const tw_dtype lhs = kernel->operands[TW_LHS].config.stage_dtype;
  const tw_dtype rhs = kernel->operands[TW_RHS].config.stage_dtype;
  const bool is_fp8 = tw_dtype_is_float_of(lhs, 8) && tw_dtype_is_float_of(rhs, 8);
  TW_REQUIRE(lhs == rhs || is_fp8, "tile=%s: the stages must hold one type, not %s and %s", name,
             tw_dtype_info_of(lhs)->name, tw_dtype_info_of(rhs)->name);
  const tw_dtype sums = kernel->tile.matrix_sums = tw_dtype_info_of(lhs)->matrix_sums;
  const bool widens_integers = sums == TW_I32 && kernel->sum_dtype == TW_F32;
  TW_REQUIRE(
      tw_instruction_takes(instruction, lhs) && (sums == kernel->sum_dtype || widens_integers),
      "tile=%s has no instruction that multiplies %s into %s; use tile=register", name,
      tw_dtype_info_of(lhs)->name, tw_dtype_info_of(kernel->sum_dtype)->name);
  const bool is_f32 = tw_dtype_is_float_of(lhs, 32);
  const tw_precision precision = kernel->signature.precision;
  TW_REQUIRE(!is_f32 || tw_is_tf32(precision),
             "tile=%s multiplies f32 in fewer bits; ask for the precision tf32 or tf32x3, or use "
             "tile=register",
             name);
  kernel->tile.instruction = instruction;
  kernel->tile.rounds_to_tf32 = is_f32 && precision == TW_PRECISION_TF32;
  kernel->tile.splits_to_tf32 = is_f32 && precision == TW_PRECISION_TF32X3;
  kernel->tile.promotes_sums = is_fp8 || widens_integers || kernel->tile.splits_to_tf32;
  if (!kernel->own.emulate)
    kernel->features |= instruction->feature | (is_fp8 ? instruction->fp8_feature : 0);
  return TW_OK;
}

tw_status tw_matrix_derive(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  const char *name = tw_tile_at(config->tile)->name;
  const tw_instruction *instruction = tw_instruction_for(tile->kind, config->plane_dim);
  TW_REQUIRE(instruction, "tile=%s has no form for planes of %u units", name, config->plane_dim);
  TW_TRY(tw_matrix_derive_types(kernel, instruction, error));
  const tw_dtype dtype = kernel->operands[TW_LHS].config.stage_dtype;
  const uint32_t bytes = tw_element_bytes(dtype);
  const uint32_t depth = tw_instruction_depth(instruction, dtype);
  TW_REQUIRE(config->tile_m == instruction->m && config->tile_n == instruction->n &&
                 config->tile_k == depth,
             "tile=%s is %u x %u x %u for %s, not %u x %u x %u", name, instruction->m,
             instruction->n, depth, tw_dtype_info_of(dtype)->name, config->tile_m, config->tile_n,
             config->tile_k);
  tile->steps = tile->unrolled_depth = tile->partition_k / depth;
  tile->sum_run = instruction->sum_run;
  tile->patch_runs = instruction->m * instruction->n / config->plane_dim / tile->sum_run;
  const uint32_t held_depth = depth * instruction->copies;
  tile->fragment_bytes = (tile->partition_m + tile->partition_n) * held_depth * bytes /
                         config->plane_dim * (tile->splits_to_tf32 ? 2 : 1);
  if (config->emulate)
    tile->exchange_bytes = config->planes * (instruction->m + instruction->n) * held_depth *
                           tw_element_bytes(kernel->sum_dtype);
  for (int side = 0; side < 2; side++) {
    const uint32_t run = tw_or_one(instruction->word_bytes[side] / bytes);
    tw_read_runs(&kernel->operands[side], run, true, 1, run);
  }
  return TW_OK;
}

void tw_matrix_define_ptx(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_dtype_info *lhs = tw_dtype_info_of(kernel->operands[TW_LHS].config.stage_dtype);
  const tw_dtype_info *rhs = tw_dtype_info_of(kernel->operands[TW_RHS].config.stage_dtype);
  const tw_dtype_info *sums = tw_dtype_info_of(kernel->tile.matrix_sums);
  const bool is_integer = sums->kind == TW_KIND_INTEGER;
  const bool is_wide = sums->block_bytes == 8;
  const char *sum_name = is_integer ? "s32" : sums->name;
  tw_define(outline, "", "PTX_TYPES", "\"%s.%s.%s\"", sum_name, lhs->ptx_name, rhs->ptx_name);
  tw_define(outline, "", "PTX_SUM", "\"%s\"", sum_name);
  tw_define(outline, "", "WORD_REGISTER", "\"%s\"", is_wide ? "d" : "r");
  tw_define(outline, "", "SUM_REGISTER", "\"%s\"", is_wide ? "d" : is_integer ? "r" : "f");
}

// A word of a fragment holds one run.
static const char *word_type(const tw_operand *operand) {
  const tw_dtype dtype = operand->config.stage_dtype;
  if (tw_dtype_is_float_of(dtype, 64)) return "double";
  const uint32_t bytes = operand->reads.run * tw_element_bytes(dtype);
  return bytes == 16 ? "uint4" : bytes == 8 ? "uint2" : bytes == 2 ? "ushort" : "uint";
}

void tw_matrix_compose(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_tile *tile = kernel->tile.kind;
  tw_use(outline, tile->layout_fragment);
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand *operand = &kernel->operands[side];
    tw_define(outline, tw_side_prefix(side), "WORD", "%s", word_type(operand));
    tw_use_for(outline, operand->reads_quarters ? "tile/matrix_quarters" : "tile/matrix_words",
               tw_side_name(side));
    tw_use_for(outline, "tile/matrix_amend", tw_side_name(side));
  }
  tw_use(outline, kernel->own.emulate ? tile->holders_fragment : tile->fragment);
  if (kernel->own.emulate) tw_use(outline, "tile/matrix_emulated");
  tw_use(outline, "tile/in_registers");
  tw_use(outline, "tile/matrix");
}
