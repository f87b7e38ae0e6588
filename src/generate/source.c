// Picks a kernel's fragments, in the order in which they build on each other.
#include "generate/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "generate/emit.h"
#include "slots/slots.h"
#include "slots/stage_map.h"

static const tw_rename SIDES[2][3] = {
    {{"operand", "lhs"}, {"OPERAND", "LHS"}},
    {{"operand", "rhs"}, {"OPERAND", "RHS"}},
};

static void emit(tw_text *text, const char *slot, const char *variant) {
  tw_emit_fragment(text, slot, variant, NULL);
}

static bool needs_retarget(const tw_kernel *kernel) {
  return kernel->features & TW_FEATURE_WGMMA || tw_kernel_uses_tensor_maps(kernel);
}

static void emit_groundwork(tw_text *text, const tw_kernel *kernel) {
  static const char *const PLANES[] = {"emulated", "sub_group", "nvidia"};
  emit(text, "common", "prelude");
  emit(text, "common", "place");
  emit(text, "common", "arguments");
  emit(text, "common", "worker");
  emit(text, "plane", PLANES[kernel->own.plane]);
  emit(text, "schedule", tw_schedule_name(kernel->own.schedule));
  emit(text, "schedule", "job");
  if (kernel->features & (TW_FEATURE_PTX | TW_FEATURE_CP_ASYNC)) emit(text, "ptx", "shared");
  if (needs_retarget(kernel)) emit(text, "ptx", "retarget");
  if (tw_kernel_uses_gates(kernel)) emit(text, "ptx", "gates");
  if (tw_kernel_uses_tensor_maps(kernel)) emit(text, "ptx", "tensor_map");
  tw_emit_codecs(text, kernel);
  emit(text, "view", "window");
  if (kernel->tile.rounds_to_tf32 || kernel->tile.splits_to_tf32) emit(text, "reader", "tf32");
}

// Tilings and walks take the stage's shape as an argument, so both operands share them.
static void emit_index_functions(tw_text *text, const tw_kernel *kernel) {
  uint32_t tilings = 0;
  const char *walks[2] = {NULL, NULL};
  for (int side = 0; side < 2; side++) {
    const tw_operand *operand = &kernel->operands[side];
    if (operand->transfer != TW_TRANSFER_NONE) tilings |= 1U << operand->config.tiling;
    if (!tw_moves_lines(operand)) continue;
    const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
    tilings |= 1U << walk.order;
    walks[side] = walk.fragment;
  }
  if (tilings || kernel->own.writer != TW_WRITER_DIRECT) emit(text, "tiling", "shape");
  for (uint32_t tiling = 0; tiling < TW_TILING_COUNT; tiling++) {
    if (tilings >> tiling & 1) emit(text, "tiling", tw_tiling_info_of(tiling)->fragment);
  }
  if (walks[0] || walks[1]) emit(text, "loader", "walk");
  if (walks[0]) emit(text, "loader", walks[0]);
  if (walks[1] && (!walks[0] || strcmp(walks[0], walks[1]) != 0)) emit(text, "loader", walks[1]);
}

static void emit_operand(tw_text *text, const tw_operand *operand) {
  static const char *const FETCHES[] = {[TW_KIND_FLOAT] = "elements",
                                        [TW_KIND_INTEGER] = "elements",
                                        [TW_KIND_SUB_BYTE] = "sub_byte",
                                        [TW_KIND_BLOCK] = "blocks"};
  static const char *const TRANSFERS[] = {[TW_TRANSFER_REGISTERS] = "registers",
                                          [TW_TRANSFER_COPY] = "copy",
                                          [TW_TRANSFER_GROUP_COPY] = "cooperative",
                                          [TW_TRANSFER_CP_ASYNC] = "cp_async",
                                          [TW_TRANSFER_TMA] = "tma"};
  const tw_rename *side = SIDES[operand->side];
  tw_emit_fragment(text, "view", "operand", side);
  if (operand->transfer <= TW_TRANSFER_COPY) {
    tw_emit_fragment(text, "view", FETCHES[tw_dtype_info_of(operand->global.dtype)->kind], side);
    tw_emit_fragment(text, "view", tw_is_scaled(&operand->global) ? "scaled" : "plain", side);
  }
  if (operand->transfer == TW_TRANSFER_NONE) {
    tw_emit_fragment(text, "reader", "direct", side);
    return;
  }
  tw_emit_fragment(text, "reader", "stage", side);
  tw_emit_fragment(text, "reader", operand->packed_dtype ? "packed" : "elements", side);
  if (operand->transfer <= TW_TRANSFER_COPY) tw_emit_fragment(text, "transfer", "store", side);
  if (tw_moves_lines(operand))
    tw_emit_fragment(text, "transfer", TRANSFERS[operand->transfer], side);
  tw_emit_fragment(text, "loader", tw_moves_lines(operand) ? "lines" : TRANSFERS[operand->transfer],
                   side);
  tw_emit_fragment(text, "reader", "staged", side);
}

static void emit_matrix_tile(tw_text *text, const tw_kernel *kernel) {
  const char *name = tw_instruction_at(kernel->tile.instruction)->name;
  char part[48];
  (void)snprintf(part, sizeof part, "%s_layout", name);
  emit(text, "tile", part);
  for (int side = 0; side < 2; side++)
    tw_emit_fragment(text, "tile",
                     kernel->operands[side].uses_ldmatrix ? "ldmatrix" : "matrix_words",
                     SIDES[side]);
  (void)snprintf(part, sizeof part, "%s_holders", name);
  emit(text, "tile", kernel->own.emulate ? part : name);
  if (kernel->own.emulate) emit(text, "tile", "matrix_emulated");
  emit(text, "tile", "in_registers");
  emit(text, "tile", "matrix");
}

static void emit_tile(tw_text *text, const tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  for (int side = 0; side < 2; side++) {
    if (config->tile == TW_TILE_WGMMA)
      tw_emit_fragment(text, "tile", "wgmma_descriptor", SIDES[side]);
    else if (!kernel->operands[side].uses_ldmatrix)
      tw_emit_fragment(text, "reader", "run", SIDES[side]);
  }
  emit(text, "tile", "partition");
  switch (config->tile) {
    case TW_TILE_REGISTER:
      if (!kernel->tile.minds_edges) emit(text, "tile", "in_registers");
      emit(text, "tile", kernel->tile.minds_edges ? "register_deep" : "register");
      break;
    case TW_TILE_VECMAT:
      emit(text, "plane",
           kernel->tile.exchange_bytes || config->lanes_n == config->plane_dim ? "sum_local"
           : config->plane == TW_PLANE_NVIDIA                                  ? "sum_nvidia"
                                                                               : "sum_sub_group");
      emit(text, "tile", "vecmat");
      break;
    case TW_TILE_WGMMA:
      emit(text, "tile", "wgmma_lists");
      emit(text, "tile", "wgmma");
      break;
    default:
      emit_matrix_tile(text, kernel);
  }
}

static void emit_writer(tw_text *text, const tw_kernel *kernel) {
  static const char *const ACTIVATIONS[] = {"none", "relu", "gelu", "gelu_tanh", "silu"};
  static const tw_rename INPUTS[2][3] = {{{"operand", "c"}, {"OPERAND", "C"}},
                                         {{"operand", "bias"}, {"OPERAND", "BIAS"}}};
  emit(text, "writer", "output");
  tw_emit_fragment(text, "writer", "input", INPUTS[0]);
  tw_emit_fragment(text, "writer", "input", INPUTS[1]);
  emit(text, "activation", ACTIVATIONS[kernel->signature.activation]);
  emit(text, "writer", "epilogue");
  if (kernel->own.writer != TW_WRITER_DIRECT) emit(text, "writer", "scratch");
  emit(text, "writer", tw_writer_name(kernel->own.writer));
  emit(text, "writer", "job");
}

static void emit_pipeline(tw_text *text, const tw_kernel *kernel) {
  const uint32_t pipeline = kernel->own.pipeline;
  const bool is_ring = pipeline == TW_PIPELINE_DOUBLE || pipeline == TW_PIPELINE_MULTISTAGE;
  emit(text, "pipeline", "steps");
  if (kernel->roles_use_gates) {
    emit(text, "pipeline", "specialized_gates");
  } else {
    emit(text, "pipeline", is_ring ? "ring" : tw_pipeline_name(pipeline));
    emit(text, "pipeline", "each_job");
  }
  if (tw_kernel_uses_gates(kernel) || tw_kernel_uses_tensor_maps(kernel))
    emit(text, "ptx", "prepare");
}

static void write_options(const tw_kernel *kernel, tw_source *source) {
  const char *retarget = source->needs_retarget ? " -DTW_WILL_RETARGET" : "";
  // NVIDIA's compiler takes all the registers that one work-group may have, unless it is told not
  // to.
  const uint32_t registers = 65536 / (kernel->units * kernel->own.occupancy) / 8 * 8;
  if (kernel->own.plane == TW_PLANE_NVIDIA && kernel->own.occupancy > 1 && registers < 255)
    (void)snprintf(source->options, sizeof source->options,
                   "-cl-std=CL1.2%s -cl-nv-maxrregcount=%u", retarget, TW_MAX(registers, 32));
  else
    (void)snprintf(source->options, sizeof source->options, "-cl-std=CL1.2%s", retarget);
}

tw_status tw_source_generate(const tw_kernel *kernel, const char *epilogue_source,
                             tw_source *source, tw_error *error) {
  tw_config config = kernel->config;
  config.split_k = TW_MIN(config.split_k, 1);
  char config_text[TW_CONFIG_TEXT_CAPACITY];
  tw_config_format(&config, config_text);

  tw_text text = {0};
  tw_text_printf(&text, "// %s\n", config_text);
  tw_emit_constants(&text, kernel);
  emit_groundwork(&text, kernel);
  emit_index_functions(&text, kernel);
  emit_operand(&text, &kernel->operands[TW_LHS]);
  emit_operand(&text, &kernel->operands[TW_RHS]);
  emit_tile(&text, kernel);
  emit_writer(&text, kernel);
  emit_pipeline(&text, kernel);
  emit(&text, "common", "matmul");
  if (kernel->own.split_k) emit(&text, "writer", "reduce");
  size_t epilogue_line = 0;
  if (epilogue_source) {
    emit(&text, "writer", "callers");
    epilogue_line = 1;
    for (size_t at = 0; at < text.length; at++) epilogue_line += text.data[at] == '\n';
    tw_text_printf(&text, "%s\n", epilogue_source);
  }
  if (text.failed) {
    free(text.data);
    return TW_NO_MEMORY(error);
  }
  *source = (tw_source){.text = text.data,
                        .length = text.length,
                        .epilogue_line = epilogue_line,
                        .needs_retarget = needs_retarget(kernel)};
  write_options(kernel, source);
  return TW_OK;
}
