// The block of named constants that specialises the fragments.
#include "base/numbers.h"
#include "generate/emit.h"
#include "generate/launch.h"
#include "slots/slots.h"
#include "slots/stage_map.h"

typedef struct {
  const char *name;
  uint32_t value;
} constant;

static void emit_numbers(tw_text *text, const char *prefix, const constant *constants,
                         size_t count) {
  for (size_t nth = 0; nth < count; nth++)
    tw_text_printf(text, "#define %s%s %u\n", prefix, constants[nth].name, constants[nth].value);
}

#define EMIT(prefix, ...)                                       \
  do {                                                          \
    const constant constants[] = {__VA_ARGS__};                 \
    emit_numbers(text, prefix, constants, TW_COUNT(constants)); \
  } while (0)

static void emit_shape(tw_text *text, stage_shape shape) {
  tw_text_printf(text, "{%u, %u, %u, %u, %u, %u, %u}", shape.tile_rows, shape.tile_cols, shape.rows,
                 shape.cols, shape.col_major, shape.padding, shape.planes);
}

// Whether every piece of every line is its unit's first line plus unit 0's piece, in the operand
// and in the stage alike.
static bool is_regular(const tw_operand *operand, const tw_walk_plan *walk) {
  const uint32_t last_piece = walk->shape.line - operand->piece;
  for (uint32_t unit = 1; unit < walk->shape.planes * walk->shape.plane_dim; unit++) {
    place first;
    tw_find_line(walk, unit, 0, &first);
    for (uint32_t task = 0; task < operand->tasks; task++) {
      place line;
      place delta;
      if (!tw_find_line(walk, unit, task, &line)) continue;
      tw_find_line(walk, 0, task, &delta);
      for (uint32_t along = 0; along <= last_piece; along += operand->piece) {
        const place piece = place_in_slice(0, along, walk->shape.lines_col_major);
        if (line.row != first.row + delta.row || line.col != first.col + delta.col ||
            tw_locate(operand, place_add(line, piece)) !=
                tw_locate(operand, first) + tw_locate(operand, place_add(delta, piece)))
          return false;
      }
    }
  }
  return true;
}

static void emit_walk(tw_text *text, const char *prefix, const tw_kernel *kernel,
                      const tw_operand *operand) {
  const tw_walk_plan walk = tw_walk_plan_of(kernel, operand);
  tw_text_printf(text, "#define %sWALK(name) %s_##name\n", prefix, walk.fragment);
  tw_text_printf(text, "#define %sWALK_ORDER(name) %s_##name\n", prefix,
                 tw_tiling_info_of(walk.order)->fragment);
  tw_text_printf(text, "#define %sWALK_SHAPE ((walk_shape){", prefix);
  emit_shape(text, walk.shape.stage);
  tw_text_printf(text, ", %u, %u, %u, %u})\n", walk.shape.line, walk.shape.lines_col_major,
                 walk.shape.planes, walk.shape.plane_dim);
  // Left to choose, NVIDIA's compiler unrolls these loops late, and gets their indices wrong.
  tw_text_printf(text, "#define %sUNROLL %s\n", prefix,
                 operand->tasks <= 128 ? "UNROLL_ON_GPU" : "NO_UNROLL");
  const bool walks_alone = kernel->tile.minds_edges && walk.shape.planes == 1 &&
                           walk.order == TW_TILING_STRIDED && !operand->packed_dtype;
  EMIT(prefix, {"WALK_IS_REGULAR", is_regular(operand, &walk)}, {"WALKS_ALONE", walks_alone});
}

static void emit_operand(tw_text *text, const tw_kernel *kernel, const tw_operand *operand) {
  const char *prefix = operand->side == TW_LHS ? "LHS_" : "RHS_";
  const tw_operand_class *global = &operand->global;
  const tw_operand_config *config = &operand->config;
  const tw_dtype_info *type = tw_dtype_info_of(global->dtype);
  tw_text_printf(text, "\n// %s: %s, %s\n", operand->side == TW_LHS ? "Lhs" : "Rhs", type->name,
                 tw_loader_name(config->loader));
  tw_text_printf(text, "#define %sSTAGE_BITS %s\n#define %sSTORED_BITS %s\n", prefix,
                 tw_storage_type(operand->tile_dtype), prefix,
                 tw_storage_type(config->stage_dtype));
  const tw_dtype_info *packed =
      tw_dtype_info_of(operand->packed_dtype ? operand->packed_dtype : TW_U8);
  const uint32_t packed_sizes = packed->block_bytes | config->padding | TW_MAX_ALIGNMENT;
  EMIT(prefix, {"STAYS_PACKED", operand->packed_dtype != 0},
       {"PACKED_ELEMENTS", packed->block_elements}, {"PACKED_BYTES", packed->block_bytes},
       {"PACKED_ALIGNMENT", packed_sizes & -packed_sizes},
       {"DECODES_TO_F16", tw_decodes_to_f16(kernel, operand)});
  EMIT(prefix, {"IS_LHS", operand->side == TW_LHS}, {"GLOBAL_COL_MAJOR", global->layout},
       {"STAGE_COL_MAJOR", config->stage_layout}, {"ALIGNMENT", operand->alignment},
       {"BLOCK_ELEMENTS", type->block_elements}, {"BLOCK_BYTES", type->block_bytes},
       {"STAGE_BYTES", tw_element_bytes(config->stage_dtype)},
       {"CONVERTS", config->stage_dtype != global->dtype}, {"LINE", config->vector_size},
       {"READ", operand->read}, {"RUN", operand->run}, {"RUN_IS_ALONG_K", operand->run_is_along_k},
       {"USES_TMA", operand->transfer == TW_TRANSFER_TMA},
       {"TRANSFER_HOLDS", operand->transfer == TW_TRANSFER_REGISTERS},
       {"TRANSFER_MASKS", operand->transfer == TW_TRANSFER_CP_ASYNC});
  if (tw_is_scaled(global)) {
    EMIT(prefix, {"HAS_SCALES", global->scale_dtype != 0},
         {"HAS_ZERO_POINTS", global->zero_point_dtype != 0}, {"SCALE_ROWS", global->block_rows},
         {"SCALE_COLS", global->block_cols});
  }
  if (operand->transfer == TW_TRANSFER_NONE) return;
  tw_text_printf(text, "#define %sTILING(name) %s_##name\n", prefix,
                 tw_tiling_info_of(config->tiling)->fragment);
  tw_text_printf(text, "#define %sSHAPE ((stage_shape)", prefix);
  emit_shape(text, tw_stage_shape(&operand->stage, config->tiling, config->padding));
  tw_text_printf(text, ")\n");
  EMIT(prefix, {"SWIZZLE", config->swizzle}, {"STAGE_AT", operand->stage_at},
       {"BUFFERS", operand->stage.num_stages}, {"BUFFER_BYTES", operand->buffer_bytes},
       {"TASKS", operand->tasks}, {"PIECE", operand->piece});
  if (operand->transfer == TW_TRANSFER_TMA)
    EMIT(prefix, {"BOX_LENGTH", operand->box_length}, {"BOX_GRAIN", operand->box_grain});
  if (tw_moves_lines(operand)) emit_walk(text, prefix, kernel, operand);
}

static const char *ptx_type(tw_dtype dtype) {
  return dtype == TW_I8 ? "s8" : dtype == TW_I32 ? "s32" : tw_dtype_info_of(dtype)->name;
}

// A word of a fragment holds one run.
static const char *word_type(const tw_operand *operand) {
  if (operand->stage.dtype == TW_F64) return "double";
  const uint32_t bytes = operand->run * tw_element_bytes(operand->tile_dtype);
  return bytes == 16 ? "uint4" : bytes == 8 ? "uint2" : bytes == 2 ? "ushort" : "uint";
}

static void emit_matrix_types(tw_text *text, const tw_kernel *kernel) {
  const tw_dtype lhs = kernel->operands[TW_LHS].tile_dtype;
  const tw_dtype rhs = kernel->operands[TW_RHS].tile_dtype;
  const tw_dtype sums = kernel->sum_dtype;
  tw_text_printf(text, "#define LHS_WORD %s\n#define RHS_WORD %s\n",
                 word_type(&kernel->operands[TW_LHS]), word_type(&kernel->operands[TW_RHS]));
  EMIT("", {"MULTIPLIES_BF16", lhs == TW_BF16});
  if (!(kernel->features & (TW_FEATURE_MMA | TW_FEATURE_WGMMA))) return;
  tw_text_printf(text, "#define PTX_LHS \"%s\"\n#define PTX_RHS \"%s\"\n#define PTX_SUM \"%s\"\n",
                 lhs == TW_F32 ? "tf32" : ptx_type(lhs), rhs == TW_F32 ? "tf32" : ptx_type(rhs),
                 ptx_type(sums));
  tw_text_printf(text, "#define WORD_REGISTER \"%s\"\n#define SUM_REGISTER \"%s\"\n",
                 lhs == TW_F64 ? "d" : "r",
                 sums == TW_F64   ? "d"
                 : sums == TW_F32 ? "f"
                                  : "r");
  EMIT("", {"HAS_WIDE_F64_MMA", lhs == TW_F64 && kernel->device_features & TW_FEATURE_WGMMA});
}

static void emit_tile(tw_text *text, const tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  const tw_tile_plan *tile = &kernel->tile;
  tw_text_printf(text, "\n// Tile: %s\n#define SUM %s\n", tw_tile_name(config->tile),
                 tw_storage_type(kernel->sum_dtype));
  EMIT("", {"SUM_IS_INTEGER", kernel->sum_dtype == TW_I32}, {"TILE_M", config->tile_m},
       {"TILE_N", config->tile_n}, {"TILE_K", config->tile_k}, {"PARTITION_M", tile->partition_m},
       {"PARTITION_N", tile->partition_n}, {"PARTITION_PLANES", tile->partition_planes},
       {"LANES_N", config->lanes_n}, {"TILE_STEPS", tile->steps}, {"SUM_RUN", tile->sum_run},
       {"UNIT_SUMS", tile->unit_sums}, {"TILE_MINDS_EDGES", tile->minds_edges},
       {"TILE_IS_ASYNC", tile->is_async}, {"PROMOTES_SUMS", tile->promotes_sums},
       {"ROUNDS_TO_TF32", tile->rounds_to_tf32}, {"SPLITS_TO_TF32", tile->splits_to_tf32},
       {"EXCHANGE_AT", kernel->exchange_at});
  if (config->tile >= TW_TILE_MMA) emit_matrix_types(text, kernel);
}

static void emit_gates(tw_text *text, const tw_kernel *kernel) {
  uint32_t engines = 0;
  bool units_arrive = false;
  for (int side = 0; side < 2; side++) {
    const tw_transfer transfer = kernel->operands[side].transfer;
    engines += transfer == TW_TRANSFER_TMA;
    units_arrive |=
        kernel->roles_use_gates && transfer != TW_TRANSFER_TMA && transfer != TW_TRANSFER_NONE;
  }
  EMIT("", {"GATES_AT", kernel->gates_at}, {"UNITS_ARRIVE", units_arrive},
       {"FILL_ARRIVALS",
        engines + (units_arrive ? kernel->own.load_planes * kernel->own.plane_dim : 0)},
       {"LOAD_REGISTERS", kernel->load_registers},
       {"MULTIPLY_REGISTERS", kernel->multiply_registers});
}

static void emit_pipeline(tw_text *text, const tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  tw_text_printf(text, "\n// Pipeline: %s\n", tw_pipeline_name(config->pipeline));
  EMIT("", {"STAGE_M", config->stage_m}, {"STAGE_N", config->stage_n}, {"STAGE_K", config->stage_k},
       {"STAGES", config->stages}, {"PLANES", config->planes}, {"LOAD_PLANES", config->load_planes},
       {"PLANE_DIM", config->plane_dim}, {"TEAMS", config->teams},
       {"TEAM_BYTES", kernel->team_bytes},
       {"LOCAL_ALIGNMENT", kernel->features & (TW_FEATURE_TMA | TW_FEATURE_WGMMA) ? 1024 : 128},
       {"ON_CPU", kernel->is_on_cpu}, {"LOOKS_AHEAD", kernel->looks_ahead},
       {"USES_F64", (kernel->features & TW_FEATURE_F64) != 0},
       {"USES_CP_ASYNC", tw_kernel_uses_transfer(kernel, TW_TRANSFER_CP_ASYNC)},
       {"USES_PTX", config->plane == TW_PLANE_NVIDIA},
       {"USES_PTX_PAIRS", (kernel->features & (TW_FEATURE_MMA | TW_FEATURE_WGMMA)) != 0},
       {"USES_GATES", tw_kernel_uses_gates(kernel)},
       {"USES_TENSOR_MAPS", tw_kernel_uses_tensor_maps(kernel)});
  if (tw_kernel_uses_gates(kernel)) emit_gates(text, kernel);
  if (tw_kernel_uses_tensor_maps(kernel)) EMIT("", {"DRAFTS_AT", kernel->drafts_at});
  tw_text_printf(text, "\n// Schedule: %s\n", tw_schedule_name(config->schedule));
  EMIT("", {"BAND", config->band}, {"PERSISTENT", config->persistent},
       {"SPLITS_K", config->split_k > 0}, {"PARTIAL_BYTES", tw_partial_bytes(kernel)},
       {"REDUCE_UNITS", kernel->reduce_units});
}

static void emit_writer(tw_text *text, const tw_kernel *kernel) {
  const tw_signature *signature = &kernel->own_signature;
  const tw_writer_plan *writer = &kernel->writer;
  const uint32_t kind = kernel->own.writer;
  tw_text_printf(text, "\n// Writer: %s\n#define RESULT %s\n#define OUT_BITS %s\n",
                 tw_writer_name(kind), tw_result_type(kernel),
                 tw_storage_type(signature->out.dtype));
  EMIT("", {"OUT_COL_MAJOR", signature->out.layout}, {"OUT_ALIGNMENT", writer->alignment},
       {"OUT_IS_STAGED", kind != TW_WRITER_DIRECT}, {"OUT_USES_TMA", kind == TW_WRITER_TMA},
       {"C_ALIGNMENT", writer->alignment},
       {"C_RUN_IS_CONTIGUOUS", signature->out.layout == TW_ROW_MAJOR},
       {"HAS_BIAS", signature->bias_axis != TW_BIAS_NONE},
       {"BIAS_PER_COL", signature->bias_axis == TW_BIAS_PER_COL}, {"BIAS_ALIGNMENT", 1},
       {"BIAS_RUN_IS_CONTIGUOUS", signature->bias_axis == TW_BIAS_PER_COL},
       {"HAS_EPILOGUE_SOURCE", signature->has_epilogue_source != 0}, {"SWAPPED", kernel->own.swap},
       {"PATCH_M", kernel->tile.patch_m}, {"PATCH_N", writer->patch_n},
       {"PATCH_RUNS", writer->patch_runs});
  if (kind == TW_WRITER_DIRECT) return;
  EMIT("", {"WRITER_AT", kernel->writer_at}, {"PATCH_PITCH", writer->pitch},
       {"PATCH_SWIZZLE", writer->swizzle}, {"PATCH_LINE", writer->line},
       {"PATCH_USES_STMATRIX", kernel->own.tile == TW_TILE_WGMMA &&
                                   tw_element_bytes(signature->out.dtype) == 2 &&
                                   writer->patch_runs % 4 == 0},
       {"PATCH_BYTES", writer->bytes}, {"PATCH_BUFFERS", writer->buffers});
}

void tw_emit_constants(tw_text *text, const tw_kernel *kernel) {
  emit_pipeline(text, kernel);
  emit_tile(text, kernel);
  emit_operand(text, kernel, &kernel->operands[TW_LHS]);
  emit_operand(text, kernel, &kernel->operands[TW_RHS]);
  emit_writer(text, kernel);
}
