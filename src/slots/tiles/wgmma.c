// Hopper's wgmma: four planes multiply straight from the stages, and go on while that runs.
#include "slots/loader.h"
#include "slots/matrix_tile.h"
#include "slots/pipeline.h"
#include "slots/scaling.h"
#include "slots/stage_map.h"

enum { ROWS = 64, MAX_COLS = 256 };
enum { FRAGMENT_BYTES = 16 };  // that a lane holds of a tile of Lhs

static const tw_instruction INSTRUCTIONS[] = {
    {TW_FEATURE_GROUP_TENSOR_CORES, .plane_dim = 32, .m = ROWS, .k_bytes = 32, .sum_run = 2,
     .dtypes = {TW_F16, TW_BF16, TW_I8, TW_E4M3, TW_E5M2, TW_F32}},
    {0},
};

#define WGMMA(traits, but) FOR(TW_HAS_GROUP_MATRIX | (traits), but), FEED(TMA, TMA)

// clang-format off
static const tw_seed SEEDS[] = {
  {"blocks of 128 rows by wgmma", WGMMA(TW_CAN_BE_COPIED, TW_SCALES_COLUMNS), .mirrors = true,
   BLOCK(2, 1, 64, 128), OR(32, 64, 96, 160, 192, 256), RING(8, 128), .load_planes = 4, .realigns = true, FITTED(wgmma_128)},
  {"blocks of 256 rows by wgmma", WGMMA(TW_CAN_BE_COPIED, TW_PROMOTES | TW_HAS_LONG_EPILOGUE),
   BLOCK(2, 1, 128, 128), OR(96, 192), RING(6, 128), .load_planes = 4, .realigns = true, FITTED(wgmma_256)},
  {"blocks of 192 rows by wgmma", WGMMA(TW_CAN_BE_COPIED, TW_PROMOTES),
   BLOCK(3, 1, 64, 192), OR(64, 96, 128, 160), RING(8, 128), .load_planes = 4, .realigns = true, FITTED(wgmma_192)},
  {"blocks of 64 rows by wgmma", WGMMA(TW_CAN_BE_COPIED, 0), .mirrors = true,
   BLOCK(1, 1, 64, 64), OR(16, 32, 96, 128), RING(8, 256), .load_planes = 4, FITTED(wgmma_64)},
  {"blocks of 128 rows by wgmma, for two consumers in turn", WGMMA(TW_CAN_BE_COPIED, TW_PROMOTES),
   BLOCK(1, 1, 128, 128), OR(64), RING(8, 128), .load_planes = 4, .consumers = 2, FITTED(wgmma_turns)},
  {"small blocks by wgmma, copied with no tensor map to wait for", FEED(ASYNC, ASYNC), .mirrors = true,
   FOR(TW_HAS_GROUP_MATRIX | TW_HAS_CP_ASYNC | TW_IS_COPYABLE, TW_PROMOTES),
   BLOCK(1, 1, 64, 64), OR(32), RING(8, 256), .load_planes = 8, FITTED(wgmma_copied)},
  {"blocks of 128 rows by wgmma, whose lanes fetch Lhs as it lies", .mirrors = true,
   WGMMA(TW_CAN_FETCH_LHS, TW_PROMOTES | TW_IS_QUANTISED),
   BLOCK(2, 1, 64, 128), OR(64, 96, 192, 256), RING(8, 128), .load_planes = 4, FITTED(wgmma_fetched)},
  {"few columns by wgmma, whose lanes decode Lhs", WGMMA(TW_LHS_CAN_STAY_PACKED, 0), .mirrors = true,
   BLOCK(2, 1, 64, 64), OR(8, 16, 32), RING(4, 512), .load_planes = 4, FITTED(wgmma_packed_narrow)},
  {"blocks of 128 rows by wgmma, whose lanes decode Lhs", WGMMA(TW_LHS_CAN_STAY_PACKED, 0), .mirrors = true,
   BLOCK(2, 1, 64, 128), OR(96), RING(2, 512), .load_planes = 4, FITTED(wgmma_packed_128)},
  {"blocks of 192 rows by wgmma, whose lanes decode Lhs", WGMMA(TW_LHS_CAN_STAY_PACKED, TW_SCALES_SUMS), .mirrors = true,
   BLOCK(3, 1, 64, 128), RING(2, 512), .load_planes = 4, FITTED(wgmma_packed_192)},
  {"blocks of 256 rows by wgmma, whose lanes decode Lhs", WGMMA(TW_LHS_CAN_STAY_PACKED, TW_SCALES_SUMS), .mirrors = true,
   BLOCK(2, 1, 128, 128), RING(2, 512), .load_planes = 4, FITTED(wgmma_packed_256)},
  {"wide blocks by wgmma, whose lanes decode a shallow Lhs", WGMMA(TW_LHS_CAN_STAY_PACKED, TW_SCALES_SUMS), .mirrors = true,
   BLOCK(2, 1, 64, 256), OR(192), RING(5, 128), .load_planes = 4, FITTED(wgmma_packed_wide)},
  {"wide blocks by wgmma, in halves that share a decoded Lhs", WGMMA(TW_LHS_CAN_STAY_PACKED | TW_SCALES_SUMS, 0), .mirrors = true,
   EACH(1, 128, 1), BLOCK(2, 1, 64, 256), RING(2, 256), .load_planes = 4, FITTED(wgmma_packed_halves)},
  {"few columns and 64 rows by wgmma, whose lanes decode Lhs", WGMMA(TW_LHS_CAN_STAY_PACKED, 0), .mirrors = true,
   BLOCK(1, 1, 64, 64), OR(8, 16, 32), RING(6, 512), .load_planes = 4, FITTED(wgmma_packed_64)},
  {"wide blocks by wgmma, in halves whose sums move on", WGMMA(TW_CAN_BE_COPIED | TW_PROMOTES, TW_SCALES_COLUMNS), .mirrors = true,
   EACH(1, 128, 1), BLOCK(2, 1, 64, 256), RING(4, 128), .load_planes = 4, FITTED(wgmma_promoted)},
  {"tall blocks by wgmma, whose sums move on", WGMMA(TW_CAN_BE_COPIED | TW_PROMOTES, TW_SCALES_COLUMNS), .mirrors = true,
   BLOCK(2, 1, 128, 128), RING(4, 128), .load_planes = 4, FITTED(wgmma_tall_promoted)},
  {"tf32x3 by wgmma, split by the loading planes", WGMMA(TW_SPLITS, 0),
   BLOCK(2, 1, 64, 128), RING(3, 128), .load_planes = 4, FITTED(wgmma_split)},
  {"tall blocks by wgmma, decoded by the loading planes", WGMMA(TW_IS_QUANTISED, TW_SCALES_SUMS | TW_IS_COPYABLE),
   BLOCK(2, 1, 128, 128), RING(4, 128), .load_planes = 8, .sheds_split = true, FITTED(wgmma_decoded)},
  {"square blocks by wgmma, whose rows take scales", WGMMA(TW_SCALES_SUMS, TW_SCALES_COLUMNS | TW_IS_COPYABLE),
   BLOCK(2, 1, 64, 128), RING(4, 128), .load_planes = 8, .sheds_split = true, .mirrors = true, FITTED(wgmma_scaled_rows)},
  {"medium blocks by wgmma, whose columns take scales", WGMMA(TW_SCALES_COLUMNS, 0),
   BLOCK(2, 1, 64, 64), RING(4, 128), .load_planes = 4, .sheds_split = true, FITTED(wgmma_scaled_columns)},
  {"blocks by wgmma, copied a word or two at a time", FEED(ASYNC, ASYNC),
   FOR(TW_HAS_GROUP_MATRIX | TW_HAS_CP_ASYNC | TW_COPIES_IN_WORDS, TW_IS_COPYABLE),
   BLOCK(2, 1, 64, 128), OR(64), RING(4, 128), .load_planes = 8, FITTED(wgmma_words)},
  {"tall blocks by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE | TW_PROMOTES),
   BLOCK(4, 1, 64, 128), RING(2, 128), FITTED(wgmma_tall_held)},
  {"square blocks by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE | TW_SPLITS | TW_SCALES_SUMS),
   BLOCK(2, 1, 64, 128), RING(2, 64), .occupancy = 2, FITTED(wgmma_square_held)},
  {"small blocks by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE),
   BLOCK(1, 1, 64, 64), RING(2, 128), .occupancy = 3, FITTED(wgmma_small_held)},
  {"few columns by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE),
   BLOCK(1, 1, 64, 16), RING(2, 128), .occupancy = 5, .mirrors = true, FITTED(wgmma_few_columns_held)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_GROUP_TENSOR_CORES, 150, 136, 400, TW_F16,
     "tile=wgmma,planes=8,stage_m=128,stage_n=128,stages=3,split_k=0,swap=off"},
    {0},
};

static void complete_plane(tw_draft *draft) {
  CHOOSE(plane_dim, INSTRUCTIONS->plane_dim);
  CHOOSE(emulate, false);
}

static uint32_t depth_of(tw_dtype dtype) { return INSTRUCTIONS->k_bytes / tw_element_bytes(dtype); }

static void complete_tile(tw_draft *draft) {
  const tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  const uint32_t own = seed->lane_n ? seed->lane_n : seed->partition_n;
  const uint32_t width = PINNED(stage_n) ? config->stage_n / tw_or_one(config->partitions_n) : own;
  const bool is_cut = own < seed->partition_n && width % own == 0;
  CHOOSE(lanes_m, 1);
  CHOOSE(lanes_n, 1);
  CHOOSE(tile_m, ROWS);
  CHOOSE(tile_n, width > MAX_COLS || is_cut ? own : tw_or_one(width));
  CHOOSE(tile_k, depth_of(config->operands[TW_LHS].stage_dtype));
}

// Codes that are far apart share bytes and scales, and share the work on them only within one
// fetch. So it is as deep as the sums leave room for.
static uint32_t fetched_steps(const tw_kernel *kernel) {
  const uint32_t depth = kernel->scaling.in_groups ? kernel->scaling.group_k : kernel->own.stage_k;
  const tw_operand_class *lhs = &kernel->operands[TW_LHS].global;
  const uint32_t sums = kernel->tile.unit_sums * (tw_is_scaled(lhs) ? 3 : 1);
  const uint32_t most = kernel->own.planes > 8 || sums > 64 ? 4 : sums > 32 ? 8 : 16;
  return tw_common_divisor(depth / kernel->own.tile_k, tw_dtype_is_packed(lhs->dtype) ? most : 2);
}

// With the sums that start afresh. Fragments come in two sets, but one is enough where tiles share
// them, unless ones take the other.
static uint32_t fragment_bytes(const tw_kernel *kernel) {
  const tw_operand *lhs = &kernel->operands[TW_LHS];
  const bool shares = tw_shares_fragments(kernel);
  const bool has_one_set =
      shares && !tw_leaves_zero_points_to_sums(&lhs->global, lhs->config.stage_dtype);
  const uint32_t sets = lhs->is_fetched * kernel->tile.partition_m / ROWS * (has_one_set ? 1 : 2);
  return (kernel->tile.promotes_sums || shares) * kernel->own.tile_n * 2 +
         sets * fetched_steps(kernel) * FRAGMENT_BYTES;
}

// Stages of a wide Rhs that were as deep as a long block would not fit in local memory.
static bool is_round_of_one_block(const tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  const tw_operand *lhs = &kernel->operands[TW_LHS];
  const tw_dtype_info *type = tw_dtype_info_of(lhs->global.dtype);
  return tw_pipeline_at(config->pipeline)->has_roles &&
         config->stages * config->stage_k == type->block_elements &&
         (tw_walk_of(&lhs->config) == TW_WALK_BOXES || lhs->realigns) &&
         tw_walk_of(&config->operands[TW_RHS]) == TW_WALK_BOXES;
}

static tw_status derive(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  TW_TRY(tw_matrix_derive_types(kernel, INSTRUCTIONS, error));
  const uint32_t depth = depth_of(kernel->operands[TW_LHS].config.stage_dtype);
  TW_REQUIRE(config->tile_m == ROWS && config->tile_k == depth && config->tile_n <= MAX_COLS &&
                 (config->tile_n == 8 || config->tile_n % 16 == 0),
             "tile=wgmma is 64 by 8 or a multiple of 16 up to 256, and %u deep, not %u x %u x %u",
             depth, config->tile_m, config->tile_n, config->tile_k);
  TW_REQUIRE(!config->emulate && config->teams == 1, "tile=wgmma has no emulation, and no teams");
  tile->unrolled_depth = 1;
  tile->sum_run = INSTRUCTIONS->sum_run;
  tile->patch_m = 16;
  tile->patch_n = 8;
  tile->patch_runs = 2;
  tw_operand *lhs = &kernel->operands[TW_LHS];
  const tw_dtype dtype = lhs->config.stage_dtype;
  const bool lies_across =
      !tw_stage_runs_along_k(lhs) && tw_tile_needs_k_contiguous(tile->kind, dtype);
  lhs->is_fetched =
      tw_keeps_blocks(&lhs->global, TW_LHS, &lhs->config) || (lies_across && !tile->splits_to_tf32);
  TW_REQUIRE(!tw_shares_fragments(kernel) || tw_scales_sums_in_groups(&lhs->global, TW_LHS, dtype),
             "%s.loader: tile=wgmma takes this stage through registers, for one tile across only; "
             "use a sync loader",
             lhs->name);
  const uint32_t run = lhs->is_fetched ? 4 / tw_element_bytes(dtype) : 1;
  lhs->lasts_round = lhs->is_fetched && is_round_of_one_block(kernel);
  tile->is_async = !tile->promotes_sums && (!lhs->is_fetched || lhs->lasts_round);
  tile->fragment_bytes = fragment_bytes(kernel);
  tw_read_runs(lhs, run, true, 1, run);
  tw_read_runs(&kernel->operands[TW_RHS], 1, true, 1, 1);
  return TW_OK;
}

// In bytes, from one of a tile's boxes to the next across k. A tile of one box has the least.
static uint32_t box_distance(const tw_kernel *kernel, const tw_operand *operand) {
  const bool is_lhs = operand->side == TW_LHS;
  const uint32_t length = operand->box_length;
  const uint32_t outer = is_lhs ? kernel->own.tile_m : kernel->own.tile_n;
  if (tw_stage_runs_along_k(operand) || outer <= length) return 16;
  return tw_locate(operand, is_lhs ? lhs_place(length, 0) : rhs_place(length, 0));
}

// How the instruction's text names the sums, which follow its other operands.
static void define_names(tw_outline *outline) {
  enum { IN_A_LINE = 19 };
  const uint32_t first = outline->kernel->operands[TW_LHS].is_fetched ? 6 : 3;
  tw_text *text = &outline->constants;
  tw_text_printf(text, "#define WGMMA_NAMES");
  for (uint32_t nth = 0; nth < outline->kernel->own.tile_n / 2; nth++) {
    const char *gap = !nth ? " \\\n  \"" : nth % IN_A_LINE ? "," : ",\" \\\n  \"";
    tw_text_printf(text, "%s%%%u", gap, first + nth);
  }
  tw_text_printf(text, "\"\n");
}

static void compose(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  tw_matrix_define_ptx(outline);
  define_names(outline);
  const bool fetches = kernel->operands[TW_LHS].is_fetched;
  const bool by_planes = tw_multiplies_by_planes(kernel);
  TW_DEFINE_NUMBERS(outline, "", {"FETCHES_LHS", fetches}, {"MULTIPLIES_BY_PLANES", by_planes},
                    {"MULTIPLIES_IN_QUARTERS", false}, {"FETCHED_STEPS", fetched_steps(kernel)});
  if (fetches) {
    tw_define(outline, "LHS_", "WORD", "uint");
    tw_use(outline, "tile/wgmma_layout");
    tw_use_for(outline, "tile/matrix_words", "lhs");
    tw_use(outline, "tile/wgmma_fragment");
  }
  tw_use(outline, "ptx/wgmma_lists");
  tw_use(outline, "ptx/wgmma");
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    TW_DEFINE_NUMBERS(outline, tw_side_prefix(side),
                      {"BOX_DISTANCE", box_distance(kernel, &kernel->operands[side])});
    tw_use_for(outline, "tile/wgmma_stage", tw_side_name(side));
  }
  if (by_planes) {
    tw_use(outline, "ptx/quarters");
    tw_use(outline, "ptx/eight_columns");
  }
  if (fetches) tw_use(outline, by_planes ? "tile/wgmma_by_planes" : "tile/wgmma_fetched");
  tw_use(outline, "tile/wgmma");
}

const tw_tile tw_tile_wgmma = {
    .name = "wgmma",
    .instructions = INSTRUCTIONS,
    .partition_planes = 4,
    .plane = TW_PLANE_NVIDIA,
    .bytes_read_across_k = 2,
    .reads_boxes = true,
    .sums_cannot_spill = true,
    .holds_quarters = true,
    .can_set_runs = true,
    .seeds = SEEDS,
    .trials = TRIALS,
    .complete_plane = complete_plane,
    .complete_tile = complete_tile,
    .direct_start = tw_matrix_direct_start,
    .derive = derive,
    .compose = compose,
};
