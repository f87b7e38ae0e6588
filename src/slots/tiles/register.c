// Each lane of a GPU's plane multiplies a few rows by a few columns, one k to a step.
#include "slots/lane_tile.h"
#include "slots/loader.h"

#define REGISTERS(traits, but) FOR(TW_ON_GPU | (traits), TW_HAS_MATRIX | (but))

// clang-format off
static const tw_seed SEEDS[] = {
  {"large blocks in registers, fed asynchronously", REGISTERS(TW_HAS_CP_ASYNC, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 64, 64), RING(3, 64), FITTED(register_large_async)},
  {"large blocks in registers", REGISTERS(0, TW_HAS_CP_ASYNC | TW_RHS_IS_PACKED),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 64, 64), RING(2, 32), FITTED(register_large)},
  {"blocks of 128 rows in registers", REGISTERS(0, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 1, 32, 64), OR(32), RING(3, 64), .occupancy = 3, FITTED(register_128)},
  {"blocks in registers, fed by the copy engine", REGISTERS(TW_HAS_TMA | TW_CAN_BE_COPIED, 0), FEED(TMA, TMA),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 32, 64), OR(32, 96), RING(6, 64), .load_planes = 4, FITTED(register_boxes)},
  {"large blocks in registers, fed by the copy engine", REGISTERS(TW_HAS_TMA | TW_CAN_BE_COPIED, 0), FEED(TMA, TMA),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 64, 64), RING(6, 64), .load_planes = 4, FITTED(register_large_boxes)},
  {"blocks of 192 rows in registers, fed by the copy engine", REGISTERS(TW_HAS_TMA | TW_CAN_BE_COPIED, 0), FEED(TMA, TMA),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 48, 64), OR(32), RING(6, 64), .load_planes = 4, FITTED(register_192_boxes)},
  {"square blocks in registers, through registers", REGISTERS(0, TW_RHS_IS_PACKED),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 64, 64), RING(2, 32), .occupancy = 2, FITTED(register_square_held)},
  {"wide blocks in registers", REGISTERS(0, 0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 64), RING(2, 64), .occupancy = 3, FITTED(register_wide)},
  {"wide blocks in registers, fed asynchronously", REGISTERS(TW_HAS_CP_ASYNC, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 64), RING(3, 64), .occupancy = 3, FITTED(register_wide_async)},
  {"medium blocks in registers", REGISTERS(0, 0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 32), RING(2, 64), .occupancy = 4, FITTED(register_medium)},
  {"medium blocks in registers, fed asynchronously", REGISTERS(TW_HAS_CP_ASYNC, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 32), RING(3, 64), .occupancy = 5, FITTED(register_medium_async)},
  {"medium blocks in registers, on planes that share k", REGISTERS(0, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 1, 32, 64), OR(96), .partitions_k = 4, RING(3, 32), FITTED(register_deep)},
  {"flat blocks in registers, on planes that share k", REGISTERS(0, 0), FEED(SCATTER, SCATTER), .mirrors = true,
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(1, 1, 32, 32), .partitions_k = 8, RING(3, 32), .occupancy = 2, FITTED(register_small_deep)},
  {"tiny blocks in registers, on planes that share k", REGISTERS(0, 0), FEED(ASYNC, SCATTER),
   LANES(4, 8, 1), EACH(4, 2, 1), BLOCK(1, 1, 16, 16), .partitions_k = 8, RING(3, 64), .occupancy = 3, FITTED(register_tiny_deep)},
  {"small blocks in registers", REGISTERS(0, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 16, 32), RING(3, 128), .occupancy = 4, FITTED(register_small)},
  {"few rows in registers, against Rhs read along k", REGISTERS(TW_RHS_ALONG_K, 0), FEED(ASYNC, ASYNC),
   LANES(4, 8, 1), EACH(1, 1, 1), BLOCK(1, 2, 16, 32), RING(3, 128), .occupancy = 6, .mirrors = true, FITTED(register_rows_along_k)},
  {"few rows in registers, against Rhs read along n", REGISTERS(0, TW_RHS_ALONG_K), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(1, 4, 16, 32), RING(3, 64), .occupancy = 6, .mirrors = true, FITTED(register_rows_along_n)},
  {"few rows in registers, against a narrow Rhs that stays as it is", REGISTERS(TW_RHS_ALONG_K | TW_RHS_IS_NARROW, 0), FEED(SYNC, RAW), .mirrors = true,
   LANES(2, 16, 1), EACH(4, 1, 1), BLOCK(1, 1, 16, 128), OR(112), .partitions_k = 4, RING(2, 64), .occupancy = 2, FITTED(register_raw)},
  {"few rows in registers, against a narrow Rhs that stays as it is, in small blocks", REGISTERS(TW_RHS_ALONG_K | TW_RHS_IS_NARROW, 0), FEED(SYNC, RAW), .mirrors = true,
   LANES(2, 16, 1), EACH(4, 1, 1), BLOCK(1, 1, 16, 64), .partitions_k = 4, RING(2, 64), .occupancy = 5, FITTED(register_raw_small)},
  {"few columns in registers", REGISTERS(0, 0),
   LANES(8, 4, 1), EACH(4, 4, 1), BLOCK(4, 1, 32, 16), RING(2, 64), .occupancy = 6, FITTED(register_few_columns)},
  {"a block to a plane, in registers", REGISTERS(0, 0),
   LANES(4, 8, 1), EACH(4, 2, 1), BLOCK(1, 1, 16, 16), RING(2, 64), .occupancy = 16, FITTED(register_one_plane)},
  {"small matrices in registers", REGISTERS(TW_IS_BATCHED, 0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 1, 16, 32), RING(2, 64), .occupancy = 10, FITTED(register_small_batch)},
  {"many tiny matrices to a work-group", FOR(TW_ON_GPU | TW_IS_BATCHED, 0),
   LANES(4, 2, 1), EACH(2, 4, 1), BLOCK(1, 1, 8, 8), RING(1, 32), .teams = 16, .occupancy = 8, FITTED(register_tiny_batch)},
  {"a few small matrices to a work-group", FOR(TW_ON_GPU | TW_IS_BATCHED | TW_HAS_CP_ASYNC, TW_HAS_MATRIX), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 2, 1), BLOCK(1, 1, 16, 16), RING(1, 64), .teams = 4, .occupancy = 5, FITTED(register_small_teams)},
  {"square blocks in registers, on many planes", REGISTERS(0, 0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 32, 64), RING(2, 64), .occupancy = 2, FITTED(register_many_planes)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_LARGE_LOCAL, 150, 140, 200, TW_F32,
     "tile=register,pipeline=multistage,stages=8,loader=sync-partial-cyclic,stage_k="
     "16," TW_TRIAL_BLOCK},
    {TW_FEATURE_CP_ASYNC, 150, 140, 200, TW_F32,
     "tile=register,loader=async-partial-strided,stages=3,stage_k=16," TW_TRIAL_BLOCK},
    {0},
};

static bool means_other(uint32_t plane_dim, uint32_t features) {
  (void)features;
  return plane_dim == tw_tile_simd.plane_dim;
}

static void complete_plane(tw_draft *draft) {
  const tw_config *config = &draft->config;
  tw_lane_complete_plane(draft);
  if (PINNED(lanes_m) && PINNED(lanes_n))
    CHOOSE(plane_dim, TW_MIN(config->lanes_m * config->lanes_n, 64));
}

// A seed's lanes are for a plane of 32, or of its own size; another width changes the widest way.
static void complete_lanes(tw_draft *draft) {
  const tw_config *config = &draft->config;
  uint32_t lanes_m = tw_or_one(draft->seed->lanes_m);
  uint32_t lanes_n = tw_or_one(draft->seed->lanes_n);
  while (lanes_m * lanes_n > config->plane_dim) *(lanes_n > lanes_m ? &lanes_n : &lanes_m) /= 2;
  while (lanes_m * lanes_n < config->plane_dim) *(lanes_n < lanes_m ? &lanes_n : &lanes_m) *= 2;
  if (PINNED(tile_m)) lanes_m = tw_common_divisor(lanes_m, config->tile_m);
  if (PINNED(tile_n))
    lanes_m = TW_MAX(lanes_m, config->plane_dim / tw_or_one(tw_lowest_bit(config->tile_n)));
  CHOOSE(lanes_m, PINNED(lanes_n) ? tw_or_one(config->plane_dim / config->lanes_n) : lanes_m);
  CHOOSE(lanes_n, tw_or_one(config->plane_dim / tw_or_one(config->lanes_m)));
}

static void complete_tile(tw_draft *draft) {
  const uint32_t words = tw_draft_sum_bytes(draft) / 4;
  complete_lanes(draft);
  tw_lane_complete_extents(draft, tw_or_one(draft->seed->lane_m / words),
                           tw_or_one(draft->seed->lane_n / words));
}

// As many words of sums to a unit as the seed has.
static uint32_t fit_partition(const tw_draft *draft, uint32_t *rows, uint32_t *cols) {
  *rows = *rows * draft->config.lanes_m / tw_or_one(draft->seed->lanes_m);
  *cols = *cols * draft->config.lanes_n / tw_or_one(draft->seed->lanes_n);
  return tw_draft_sum_bytes(draft) == 8;
}

// The tile may have any depth. It takes one only where lines must stay inside tiles.
static void complete_tile_depth(tw_draft *draft, uint32_t stage_depth) {
  const tw_config *config = &draft->config;
  uint32_t line = 1;
  for (int side = TW_RHS; side >= TW_LHS; side--) {
    const tw_operand_config *operand = &config->operands[side];
    const bool has_tiles =
        operand->tiling != TW_TILING_STRIDED || tw_has_walk(config, TW_WALK_TILEWISE);
    const bool reads_along_k =
        tw_walk_of(operand) != TW_WALK_NONE && tw_k_is_contiguous(side, operand->stage_layout);
    if (has_tiles || reads_along_k)
      line = TW_MAX(16 / tw_draft_stage_bytes(draft, side), operand->vector_size);
  }
  CHOOSE(tile_k, tw_common_divisor(stage_depth, line));
}

static uint32_t direct_start(const tw_config *config, tw_side side, bool along_k) {
  if (along_k) return 1;
  return tw_or_one(side == TW_LHS ? config->tile_m / config->lanes_m
                                  : config->tile_n / config->lanes_n);
}

static tw_status derive(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  TW_REQUIRE(config->lanes_m * config->lanes_n == config->plane_dim,
             "tile=register: %u x %u lanes are not a plane of %u", kernel->config.lanes_m,
             kernel->config.lanes_n, config->plane_dim);
  const uint32_t rows = config->tile_m / config->lanes_m;
  const uint32_t cols = config->tile_n / config->lanes_n;
  TW_REQUIRE(
      rows * config->lanes_m == config->tile_m && cols * config->lanes_n == config->tile_n &&
          tw_is_vector_width(rows) && tw_is_vector_width(cols),
      "tile=register: %u x %u lanes cannot share a %u x %u tile; each takes 1, 2, 4, 8 or 16 "
      "rows and columns",
      kernel->config.lanes_m, kernel->config.lanes_n, kernel->config.tile_m, kernel->config.tile_n);
  tile->steps = tile->unrolled_depth = tile->partition_k;
  tile->sum_run = cols;
  tile->parks_in_pairs = cols == 4 && tw_element_bytes(kernel->sum_dtype) == 4;
  tile->patch_runs = rows;
  tile->fragment_bytes =
      (tile->partition_m / config->lanes_m + tile->partition_n / config->lanes_n) *
      tw_element_bytes(kernel->sum_dtype);
  tw_read_runs(&kernel->operands[TW_LHS], rows, false, rows, tile->partition_k);
  tw_read_runs(&kernel->operands[TW_RHS], cols, false, cols, tile->partition_k);
  return TW_OK;
}

static void compose(tw_outline *outline) {
  tw_use(outline, "tile/in_registers");
  tw_use(outline, "tile/register");
}

static place first_read(const tw_kernel *kernel, const tw_operand *operand, uint32_t lane) {
  const uint32_t across = kernel->own.lanes_n;
  return operand->side == TW_LHS ? lhs_place(lane / across * operand->reads.run, 0)
                                 : rhs_place(lane % across * operand->reads.run, 0);
}

const tw_tile tw_tile_register = {
    .name = "register",
    .other = &tw_tile_simd,
    .means_other = means_other,
    .partition_planes = 1,
    .works_in_steps = true,
    .can_set_runs = true,
    .steps_share_reads = true,
    .seeds = SEEDS,
    .trials = TRIALS,
    .complete_plane = complete_plane,
    .complete_tile = complete_tile,
    .fit_partition = fit_partition,
    .complete_tile_depth = complete_tile_depth,
    .direct_start = direct_start,
    .derive = derive,
    .compose = compose,
    .first_read = first_read,
};
