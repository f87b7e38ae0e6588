#include "generate/compose_operand.h"

#include <stdio.h>
#include <string.h>

#include "problem/ggml.h"
#include "slots/loader.h"
#include "slots/pack.h"
#include "slots/realign.h"
#include "slots/stage_map.h"
#include "slots/tile.h"

enum { MAX_UNROLLED_TASKS = 128, SHAPE_CAPACITY = 96 };

static const char *spell_shape(stage_shape shape, char text[SHAPE_CAPACITY]) {
  (void)snprintf(text, SHAPE_CAPACITY, "{%u, %u, %u, %u, %u, %u, %u}", shape.tile_rows,
                 shape.tile_cols, shape.rows, shape.cols, shape.col_major, shape.padding,
                 shape.planes);
  return text;
}

// Tilings and walks take the stage's shape as an argument, so both operands share them.
static void use_index_functions(tw_outline *outline, const char *prefix, const char *macro,
                                const char *fragment) {
  tw_use(outline, fragment);
  tw_define(outline, prefix, macro, "%s_##name", strchr(fragment, '/') + 1);
}

// Where lanes share no row, each line of an Rhs that is read in place has one reader.
static bool is_read_once(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_config *config = &kernel->own;
  const bool has_one_reader = operand->side == TW_RHS && !operand->transfer->has_stage &&
                              !kernel->tile.instruction &&
                              config->lanes_m * config->partitions_m == 1;
  return has_one_reader && !tw_dtype_is_packed(operand->global.dtype) && operand->alignment == 16 &&
         operand->config.vector_size * tw_element_bytes(operand->global.dtype) == 16 &&
         tw_plane_at(config->plane)->feature & TW_FEATURE_PTX &&
         kernel->device_features & TW_FEATURE_CP_ASYNC;
}

static void compose_view(tw_outline *outline, const tw_operand *operand) {
  const char *prefix = tw_side_prefix(operand->side);
  const char *name = tw_side_name(operand->side);
  const tw_operand_class *global = &operand->global;
  const tw_dtype_info *moved = tw_dtype_info_of(operand->moved_dtype);
  const tw_dtype_info *type = tw_dtype_info_of(global->dtype);
  const uint32_t line = operand->config.vector_size;
  const uint32_t length = tw_slice_length(operand);
  const uint32_t slices = tw_elements_per_stage(&operand->stage) / length;
  const uint32_t block = operand->is_in_spans ? TW_SPAN_ELEMENTS : moved->block_elements;
  const uint32_t block_bytes = moved->block_bytes * (global->form == TW_PARTS_APART ? 2 : 1);
  tw_define(outline, prefix, "STORAGE", "((storage){%u, %u, %u})", global->layout, block,
            operand->is_in_spans ? TW_SPAN_BYTES : block_bytes);
  if (operand->is_in_spans) tw_use(outline, "view/spans");
  TW_DEFINE_NUMBERS(
      outline, prefix, {"IS_LHS", operand->side == TW_LHS}, {"COL_MAJOR", global->layout},
      {"SOURCE_COL_MAJOR", outline->kernel->own_signature.operands[operand->side].layout},
      {"IS_COMPLEX", global->form != TW_NOT_COMPLEX}, {"IS_EXPANDED", global->form == TW_EXPANDED},
      {"ALIGNMENT", operand->alignment}, {"BLOCK_ELEMENTS", type->block_elements},
      {"BLOCK_BYTES", type->block_bytes}, {"KEEPS_BLOCKS", operand->keeps_blocks},
      {"LASTS_ROUND", operand->lasts_round}, {"LINE", line}, {"SLICES", slices},
      {"SLICE_LENGTH", length}, {"STAGE_DEPTH", operand->stage_depth},
      {"REALIGNS", operand->realigns}, {"GREATEST_SKEW", TW_GREATEST_SKEW},
      {"STAGES_START_BLOCKS", block > 1 && length % block == 0},
      {"CONVERTS", operand->stage.dtype != operand->moved_dtype},
      {"HAS_SCALES", global->scale_dtype != 0}, {"HAS_ZERO_POINTS", global->zero_point_dtype != 0},
      {"SCALE_ROWS", global->block_rows}, {"SCALE_COLS", global->block_cols},
      {"SUMS_TAKE_SCALES", operand->sums_take_scales}, {"SCALES_AT_END", operand->scales_at_end},
      {"SCALE_SPAN", operand->scale_span},
      {"SUMS_TAKE_ZERO_POINTS", operand->sums_take_zero_points},
      {"FRAGMENTS_TAKE_ZERO_POINTS", operand->fragments_take_zero_points},
      {"LEAVES_BLOCK_SCALES", operand->sums_take_scales && type->ggml},
      {"HIGHEST_CODE", type->kind == TW_KIND_INTEGER ? (uint32_t)type->number.highest : 0},
      {"DECODES_TO_F16", operand->config.stage_dtype == TW_F16 &&
                             tw_decodes_to_f16(outline->kernel, global->dtype,
                                               operand->keeps_blocks ? operand->read : line)});
  tw_use_codec(outline, prefix, "GLOBAL", operand->moved_dtype, line, false);
  tw_use_codec(outline, prefix, "STAGE", operand->stage.dtype, line, false);
  if (global->scale_dtype || operand->sums_take_scales)
    tw_use_codec(outline, prefix, "SCALE", type->ggml ? global->dtype : global->scale_dtype, 1,
                 false);
  const bool has_whole_zero_points =
      tw_dtype_info_of(global->zero_point_dtype)->kind == TW_KIND_INTEGER;
  tw_define(outline, prefix, "ZERO_POINT_TYPE", "%s", has_whole_zero_points ? "int" : "float");
  if (global->zero_point_dtype)
    tw_use_codec(outline, prefix, "ZERO_POINT", global->zero_point_dtype, 1, false);
  if (operand->keeps_blocks) tw_use_for(outline, "view/bytes", name);
  tw_use_for(outline,
             tw_only_engine_loads(outline->kernel) ? "view/operand_coordinates" : "view/operand",
             name);
  tw_use_for(outline, "view/lookup", name);
  if (!operand->transfer->fetches) return;
  const char *fetch = moved->kind == TW_KIND_BLOCK      ? "view/blocks"
                      : moved->kind == TW_KIND_SUB_BYTE ? "view/sub_byte"
                      : line == 1                       ? "view/element"
                                                        : "view/elements";
  const bool reads_once = is_read_once(outline->kernel, operand);
  TW_DEFINE_NUMBERS(outline, prefix, {"IS_READ_ONCE", reads_once});
  tw_define(outline, prefix, "LINE_STORAGE", "%s", moved->storage);
  if (reads_once) tw_use(outline, "ptx/read_once");
  tw_use_for(outline, fetch, name);
  const char *meaning = global->form                   ? "view/complex"
                        : tw_changes_elements(operand) ? "view/scaled"
                                                       : "view/plain";
  tw_use_for(outline, meaning, name);
}

// The bits of the power of two whose last place is 1 in the stage's type, if codes that stay
// packed are widened a pair at a time; else 0.
static uint32_t widening_power(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->global.dtype);
  const tw_number_format *stage = &tw_dtype_info_of(operand->config.stage_dtype)->number;
  const bool applies = operand->keeps_blocks && !type->ggml && operand->read == 2 &&
                       kernel->features & TW_TENSOR_CORE_FEATURES &&
                       type->number.bits <= (type->number.mantissa_bits ? 4 : stage->mantissa_bits);
  return !applies ? 0 : operand->config.stage_dtype == TW_F16 ? 0x6400 : 0x4300;
}

// Codes of e2m1 times a power of two need no wider type on their way.
static bool decodes_to_bf16(const tw_kernel *kernel, const tw_operand *operand) {
  return operand->config.stage_dtype == TW_BF16 &&
         tw_decodes_to_f16(kernel, operand->global.dtype, operand->read) &&
         tw_dtype_info_of(operand->global.dtype)->ggml->code_dtype == TW_E2M1;
}

static const char *stage_reader(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->global.dtype);
  if (!operand->keeps_blocks) return "reader/elements";
  if (type->kind == TW_KIND_BLOCK) return "reader/packed";
  if (widening_power(kernel, operand))
    return type->number.mantissa_bits ? "reader/e2m1_pairs" : "reader/integer_pairs";
  return type->kind == TW_KIND_SUB_BYTE ? "reader/sub_byte" : "reader/bytes";
}

static void compose_reader(tw_outline *outline, const tw_operand *operand) {
  const char *prefix = tw_side_prefix(operand->side);
  const char *name = tw_side_name(operand->side);
  const tw_operand_config *config = &operand->config;
  const tw_reads *reads = &operand->reads;
  const bool runs_lie_whole =
      reads->run == 1 || reads->run_is_along_k == tw_stage_runs_along_k(operand);
  const uint32_t block_sizes = tw_element_bytes(operand->global.dtype) | config->padding |
                               operand->realigns * operand->global.alignment;
  tw_define(outline, prefix, "TILE_STORAGE", "%s", tw_dtype_info_of(config->stage_dtype)->storage);
  TW_DEFINE_NUMBERS(
      outline, prefix, {"STAGE_COL_MAJOR", config->stage_layout},
      {"ELEMENT_BYTES", tw_element_bytes(operand->stage.dtype)}, {"READ", operand->read},
      {"RUN", reads->run}, {"RUN_IS_ALONG_K", reads->run_is_along_k},
      {"READS_WHOLE_RUNS", operand->read == reads->run && runs_lie_whole},
      {"DECODES_TO_BF16", decodes_to_bf16(outline->kernel, operand)},
      {"WIDENS_UNDER", widening_power(outline->kernel, operand)},
      {"CODE_EXCESS", operand->keeps_blocks
                          ? (uint32_t)-tw_dtype_info_of(operand->global.dtype)->number.lowest
                          : 0},
      {"HOLDS_SUM_TYPE", config->stage_dtype == outline->kernel->sum_dtype},
      {"BLOCK_ALIGNMENT", tw_lowest_bit(block_sizes | TW_MAX_ALIGNMENT)});
  tw_use_codec(outline, prefix, "READ_CODEC", config->stage_dtype, operand->read, false);
  tw_use_codec(outline, prefix, "RUN_CODEC", config->stage_dtype, reads->run, false);
  if (operand->keeps_blocks)
    tw_use_codec(outline, prefix, "BLOCKS", operand->global.dtype, operand->read, true);
  if (operand->transfer->has_stage) {
    char shape[SHAPE_CAPACITY];
    tw_define(outline, prefix, "SHAPE", "((stage_shape)%s)",
              spell_shape(tw_stage_shape(&operand->stage, config->tiling, config->padding), shape));
    TW_DEFINE_NUMBERS(outline, prefix, {"SWIZZLE", config->swizzle},
                      {"STAGE_AT", operand->stage_at}, {"BUFFERS", operand->stage.num_stages},
                      {"BUFFER_BYTES", operand->buffer_bytes}, {"IS_SKEWED", operand->skew > 0});
    use_index_functions(outline, prefix, "TILING(name)",
                        tw_tiling_info_of(config->tiling)->fragment);
    tw_use_for(outline, "reader/stage", name);
    tw_use_for(outline, stage_reader(outline->kernel, operand), name);
  } else {
    tw_use_for(outline, "reader/direct", name);
  }
  tw_use_for(outline, "reader/run", name);
}

// Gives the fragment that goes through the walk's lines.
static const char *compose_walk(tw_outline *outline, const tw_operand *operand) {
  const char *prefix = tw_side_prefix(operand->side);
  const tw_walk_plan walk = tw_walk_plan_of(outline->kernel, operand);
  char shape[SHAPE_CAPACITY];
  tw_use(outline, "loader/walk");
  use_index_functions(outline, prefix, "WALK(name)", walk.fragment);
  use_index_functions(outline, prefix, "WALK_ORDER(name)", tw_tiling_info_of(walk.order)->fragment);
  tw_define(outline, prefix, "WALK_SHAPE", "((walk_shape){%s, %u, %u, %u, %u})",
            spell_shape(walk.shape.stage, shape), walk.shape.line, walk.shape.lines_col_major,
            walk.shape.planes, walk.shape.plane_dim);
  // Left to choose, NVIDIA's compiler unrolls these loops late, and gets their indices wrong.
  tw_define(outline, prefix, "UNROLL", "%s",
            operand->tasks <= MAX_UNROLLED_TASKS ? "UNROLL_ON_GPU" : "NO_UNROLL");
  TW_DEFINE_NUMBERS(outline, prefix, {"WALK_IS_REGULAR", tw_walk_is_regular(operand, &walk)});
  const bool is_alone = outline->kernel->tile.kind->minds_edges && walk.shape.planes == 1 &&
                        walk.order == TW_TILING_STRIDED && !operand->keeps_blocks;
  return is_alone ? "loader/alone" : operand->transfer->loader;
}

// Small blocks of f64 wait for their loads, and get them sooner by way of the first cache.
static bool skips_first_cache(const tw_kernel *kernel, const tw_operand *operand) {
  enum { SMALL_BLOCK = 64 * 48 };
  const bool is_small_f64 =
      kernel->sum_dtype == TW_F64 && kernel->own.stage_m * kernel->own.stage_n <= SMALL_BLOCK;
  return operand->config.vector_size * tw_element_bytes(operand->stage.dtype) == 16 &&
         !is_small_f64;
}

static void compose_loader(tw_outline *outline, const tw_operand *operand) {
  const tw_kernel *kernel = outline->kernel;
  const char *prefix = tw_side_prefix(operand->side);
  const char *name = tw_side_name(operand->side);
  const tw_transfer *transfer = operand->transfer;
  const uint32_t bytes = tw_element_bytes(operand->stage.dtype);
  tw_define(outline, prefix, "STAGE_STORAGE", "%s",
            tw_dtype_info_of(operand->stage.dtype)->storage);
  tw_define(outline, prefix, "BOX", "((box_shape){%u, %u, %u, %u, %u, %u, %u, %u, %u})",
            operand->side == TW_LHS ? TW_LHS_MAP : TW_RHS_MAP, operand->global.layout, bytes,
            operand->box_word, operand->box_length,
            tw_elements_per_stage(&operand->stage) / tw_slice_length(operand),
            operand->config.swizzle, kernel->tile.rounds_to_tf32,
            tw_k_is_contiguous(operand->side, operand->global.layout));
  // Each operand's boxes are asked for by a plane of its own, where there are two.
  const bool second_issues = kernel->operands[TW_RHS].transfer->uses_engine &&
                             (operand->side == TW_RHS || !transfer->uses_engine) &&
                             tw_loading_planes(&kernel->own) > 1;
  const uint32_t issuer = second_issues ? kernel->own.plane_dim : 0;
  TW_DEFINE_NUMBERS(outline, prefix, {"TASKS", operand->tasks}, {"PIECE", operand->piece},
                    {"LINE_BYTES", operand->config.vector_size * bytes},
                    {"SKIPS_FIRST_CACHE", skips_first_cache(kernel, operand)},
                    {"LEAVES_ROUNDING", kernel->tile.rounds_to_tf32 &&
                                            !(transfer->has_stage && transfer->fetches) &&
                                            !transfer->uses_engine},
                    {"LEAVES_SIGNS", operand->global.form == TW_EXPANDED && !transfer->fetches},
                    {"HOLDS_LINES", transfer->holds_lines}, {"MASKS_LINES", transfer->masks_lines},
                    {"USES_ENGINE", transfer->uses_engine}, {"ISSUER", issuer});
  tw_define(outline, prefix, "OUTER", "%s", operand->side == TW_LHS ? "m" : "n");
  if (transfer->uses_engine) tw_use(outline, "loader/boxes");
  const char *loader = tw_moves_lines(operand) ? compose_walk(outline, operand) : transfer->loader;
  if (transfer->has_stage && transfer->fetches) tw_use_for(outline, "transfer/store", name);
  tw_use_for(outline, transfer->fragment, name);
  tw_use_for(outline, loader, name);
}

void tw_compose_operand(tw_outline *outline, const tw_operand *operand) {
  tw_begin_constants(outline, operand->side == TW_LHS ? "Lhs" : "Rhs",
                     tw_loader_info_of(operand->config.loader)->name);
  compose_view(outline, operand);
  compose_reader(outline, operand);
  compose_loader(outline, operand);
}
