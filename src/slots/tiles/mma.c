// NVIDIA's mma.sync, from Ampere on.
#include "slots/matrix_tile.h"

// With runs of one element, the layout's places count words along k.
#define LHS_RUN 1
#define RHS_RUN 1
#include "templates/tile/mma_layout.cl"

// clang-format off
static const tw_instruction INSTRUCTIONS[] = {
  {TW_FEATURE_TENSOR_CORES, TW_FEATURE_FP8_TENSOR_CORES, .plane_dim = 32, .m = 16, .n = 16, .k_bytes = 32,
   .sum_run = 2, .word_bytes = {4, 4}, .copies = 1, .dtypes = {TW_F16, TW_BF16, TW_I8, TW_E4M3, TW_E5M2, TW_F32, TW_F64}},
  {0},
};
// clang-format on

#define MMA(traits, but) FOR(TW_HAS_MATRIX | (traits), but), FEED(ASYNC, ASYNC)

// clang-format off
static const tw_seed SEEDS[] = {
  {"large blocks by mma", MMA(0, TW_HAS_GROUP_MATRIX | TW_IS_F64 | TW_PROMOTES),
   BLOCK(2, 4, 64, 64), RING(3, 128), FITTED(mma_large)},
  {"large blocks by mma, fed by the copy engine", FEED(TMA, TMA),
   FOR(TW_HAS_MATRIX | TW_HAS_TMA | TW_IS_COPYABLE, TW_HAS_GROUP_MATRIX | TW_IS_F64 | TW_PROMOTES),
   BLOCK(2, 4, 64, 64), RING(4, 128), .load_planes = 4, FITTED(mma_boxes)},
  {"square blocks by mma", MMA(0, TW_HAS_GROUP_MATRIX | TW_IS_F64),
   BLOCK(2, 4, 64, 32), RING(3, 256), FITTED(mma_square)},
  {"large blocks by mma, after a pack", MMA(TW_CAN_BE_COPIED | TW_HAS_CP_ASYNC, TW_HAS_GROUP_MATRIX | TW_IS_COPYABLE | TW_IS_F64 | TW_PROMOTES),
   BLOCK(2, 4, 64, 64), OR(32), RING(3, 128), FITTED(mma_packed)},
  {"blocks of 128 rows by mma, two to a compute unit", MMA(0, TW_IS_F64 | TW_PROMOTES),
   BLOCK(2, 2, 64, 32), RING(3, 128), .occupancy = 2, FITTED(mma_pair)},
  {"medium blocks by mma", MMA(0, TW_IS_F64),
   BLOCK(2, 2, 32, 32), RING(3, 128), .occupancy = 3, FITTED(mma_medium)},
  {"small blocks by mma, on planes that share k", MMA(0, TW_IS_F64 | TW_SCALES_SUMS),
   BLOCK(1, 1, 32, 32), OR(16), .partitions_k = 8, RING(3, 64), .occupancy = 2, FITTED(mma_deep)},
  {"the same, copied a word or two at a time", MMA(TW_HAS_CP_ASYNC | TW_COPIES_IN_WORDS, TW_IS_COPYABLE),
   BLOCK(1, 1, 16, 16), OR(32), .partitions_k = 8, RING(4, 64), .occupancy = 2, .mirrors = true, FITTED(mma_deep_words)},
  {"few rows by mma", MMA(0, TW_IS_F64),
   BLOCK(1, 4, 16, 16), RING(4, 256), .occupancy = 2, .mirrors = true, FITTED(mma_few_rows)},
  {"few rows by mma, on planes that share k", MMA(0, TW_IS_F64 | TW_SCALES_SUMS),
   BLOCK(1, 1, 16, 16), .partitions_k = 8, RING(4, 64), .occupancy = 3, FITTED(mma_tiny_deep)},
  {"few columns and a shallow k by mma", MMA(0, 0),
   BLOCK(4, 1, 64, 16), RING(1, 32), .occupancy = 8, FITTED(mma_shallow)},
  {"medium blocks and a shallow k by mma", MMA(0, TW_IS_F64 | TW_PROMOTES),
   BLOCK(4, 1, 16, 64), RING(1, 64), .occupancy = 6, FITTED(mma_flat)},
  {"small matrices by mma", MMA(0, TW_IS_F64),
   BLOCK(2, 2, 16, 16), RING(1, 64), .occupancy = 12, FITTED(mma_small_batch)},
  {"many tiny matrices to a work-group, by mma", MMA(TW_IS_BATCHED, 0),
   BLOCK(1, 1, 16, 16), RING(1, 32), .teams = 4, .occupancy = 8, FITTED(mma_tiny_batch)},
  {"few rows by mma, against blocks that stay packed", FOR(TW_HAS_MATRIX | TW_HAS_BLOCKS, 0), FEED(ASYNC, TMA),
   BLOCK(1, 8, 16, 16), RING(4, 512), .load_planes = 4, .mirrors = true, FITTED(mma_blocks)},
  {"the same on seven planes, to leave fewer compute units idle", FOR(TW_HAS_MATRIX | TW_HAS_BLOCKS, 0), FEED(ASYNC, TMA),
   BLOCK(1, 7, 16, 16), RING(4, 512), .load_planes = 4, .mirrors = true, FITTED(mma_blocks_by_seven)},
  {"few rows by mma, against few columns of such blocks, on planes that share k", MMA(TW_HAS_BLOCKS, 0),
   BLOCK(1, 2, 16, 16), .partitions_k = 4, RING(4, 512), .mirrors = true, FITTED(mma_deep_blocks)},
  {"the same, with planes that only load", FOR(TW_HAS_MATRIX | TW_HAS_TMA | TW_HAS_BLOCKS, 0), FEED(ASYNC, TMA),
   BLOCK(1, 2, 16, 16), .partitions_k = 4, RING(4, 512), .load_planes = 4, FITTED(mma_deep_fed)},
  {"the same for 48 columns", FOR(TW_HAS_MATRIX | TW_HAS_TMA | TW_HAS_BLOCKS, 0), FEED(ASYNC, TMA),
   BLOCK(1, 3, 16, 16), .partitions_k = 4, RING(4, 512), .load_planes = 4, FITTED(mma_deep_fed_48)},
  {"the same for 16 columns", FOR(TW_HAS_MATRIX | TW_HAS_TMA | TW_HAS_BLOCKS, 0), FEED(ASYNC, TMA),
   BLOCK(1, 1, 16, 16), .partitions_k = 4, RING(4, 512), .load_planes = 4, FITTED(mma_deep_fed_16)},
  {"the same for 32 columns, whose blocks they realign", FOR(TW_HAS_MATRIX | TW_HAS_TMA | TW_HAS_ODD_BLOCKS, 0), FEED(ASYNC, ASYNC),
   BLOCK(1, 2, 16, 16), .partitions_k = 4, RING(4, 512), .load_planes = 4, FITTED(mma_deep_realigned)},
  {"few rows by mma, against bytes that are widened as they are read", FOR(TW_HAS_MATRIX | TW_HAS_BYTES, 0), FEED(ASYNC, RAW),
   BLOCK(1, 7, 16, 16), RING(4, 512), .load_planes = 4, .mirrors = true, FITTED(mma_bytes)},
  {"the same, rounded to tf32 by the copy engine", FEED(TMA, TMA),
   FOR(TW_HAS_MATRIX | TW_NEEDS_TRANSPOSE | TW_BOXES_ROUND, 0),
   BLOCK(2, 4, 64, 64), OR(16, 32), RING(4, 128), .load_planes = 4, FITTED(mma_tf32)},
  {"large blocks of f64", MMA(TW_IS_F64, TW_IS_COMPLEX),
   BLOCK(2, 4, 64, 32), RING(3, 256), FITTED(mma_f64_large)},
  {"blocks of 128 rows of f64", MMA(TW_IS_F64, TW_IS_COMPLEX), .mirrors = true,
   BLOCK(4, 2, 32, 32), OR(48), RING(4, 256), FITTED(mma_f64_tall)},
  {"blocks of 128 rows of f64, fed by the copy engine", FOR(TW_HAS_MATRIX | TW_IS_F64 | TW_HAS_TMA | TW_CAN_BE_COPIED, 0), FEED(TMA, TMA),
   BLOCK(4, 2, 32, 32), OR(48, 64), RING(6, 128), .load_planes = 4, FITTED(mma_f64_boxes)},
  {"blocks of 128 rows of f64, two to a compute unit", MMA(TW_IS_F64, TW_IS_COMPLEX),
   BLOCK(2, 2, 64, 32), RING(3, 128), .occupancy = 2, FITTED(mma_f64_pair)},
  {"the same of complex numbers, where one copies parts while the other multiplies", MMA(TW_IS_F64 | TW_IS_COMPLEX, 0),
   BLOCK(2, 2, 64, 32), RING(3, 128), .occupancy = 2, FITTED(mma_c128_pair)},
  {"medium blocks of f64", MMA(TW_IS_F64, 0),
   BLOCK(2, 2, 32, 32), OR(16), RING(3, 128), .occupancy = 3, FITTED(mma_f64_medium)},
  {"medium blocks of f64, on planes that share k", MMA(TW_IS_F64, TW_IS_COMPLEX), .mirrors = true,
   BLOCK(2, 1, 32, 48), OR(32, 64), .partitions_k = 4, RING(5, 64), FITTED(mma_f64_deep)},
  {"small blocks of f64", MMA(TW_IS_F64, 0),
   BLOCK(2, 2, 16, 16), RING(3, 128), .occupancy = 5, FITTED(mma_f64_small)},
  {"tiny blocks of f64, on planes that share k", MMA(TW_IS_F64, 0),
   BLOCK(1, 1, 16, 16), .partitions_k = 8, RING(3, 128), .occupancy = 2, FITTED(mma_f64_tiny_deep)},
  {"few rows of f64", MMA(TW_IS_F64, 0),
   BLOCK(1, 4, 16, 16), RING(4, 256), .occupancy = 2, .mirrors = true, FITTED(mma_f64_few_rows)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_TENSOR_CORES, 150, 136, 200, TW_F16, TW_MATRIX_TRIAL("mma")},
    {TW_FEATURE_FP8_TENSOR_CORES, 150, 136, 400, TW_E4M3, TW_MATRIX_TRIAL("mma")},
    {TW_FEATURE_TMA, 150, 136, 200, TW_F16,
     "tile=mma,pipeline=specialized,stages=3,loader=async-partial-tma,writer=tma," TW_TRIAL_BLOCK},
    {0},
};

static void compose(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  // Before Hopper, f64 has only an 8 x 8 form.
  const bool in_quarters = tw_element_bytes(kernel->sum_dtype) == 8 &&
                           !(kernel->device_features & TW_FEATURE_GROUP_TENSOR_CORES);
  TW_DEFINE_NUMBERS(outline, "", {"MULTIPLIES_IN_QUARTERS", in_quarters});
  tw_matrix_define_ptx(outline);
  if (!kernel->own.emulate) tw_use(outline, "ptx/eight_columns");
  tw_matrix_compose(outline);
}

static place word_place(const tw_operand *operand, uint32_t lane, uint32_t word) {
  const place lhs = matrix_lhs_place(lane, word);
  const place rhs = matrix_rhs_place(lane, word);
  return operand->side == TW_LHS ? lhs_place(lhs.row, lhs.col * operand->reads.run)
                                 : rhs_place(rhs.col, rhs.row * operand->reads.run);
}

static place first_read(const tw_kernel *kernel, const tw_operand *operand, uint32_t lane) {
  (void)kernel;
  if (!operand->reads_quarters) return word_place(operand, lane, 0);
  const place slice = place_in_slice(lane % 8, 0, operand->config.stage_layout == TW_COL_MAJOR);
  return place_add(word_place(operand, 0, lane / 8), slice);
}

const tw_tile tw_tile_mma = {
    .name = "mma",
    .instructions = INSTRUCTIONS,
    .layout_fragment = "tile/mma_layout",
    .holders_fragment = "tile/mma_holders",
    .fragment = "ptx/mma",
    .plane = TW_PLANE_NVIDIA,
    .bytes_read_across_k = 2 | 4 | 8,
    .reads_quarters = true,
    .seeds = SEEDS,
    .trials = TRIALS,
    .compose = compose,
    .first_read = first_read,
    TW_PLANE_INSTRUCTION,
};
