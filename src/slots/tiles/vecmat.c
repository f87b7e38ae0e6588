// For few rows: the lanes share k as well as n, and add up their sums at the end.
#include "slots/lane_tile.h"

#define CPU(traits) .needs = (TW_ON_CPU | (traits))
#define VECMAT(traits, but) FOR(TW_ON_GPU | (traits), but), FEED(DIRECT, DIRECT), .mirrors = true

// clang-format off
static const tw_seed SEEDS[] = {
  {"a few rows on a CPU, against Rhs read along k", CPU(TW_RHS_ALONG_K),
   EACH(1, 4, 16), BLOCK(1, 1, 1, 4), RING(1, 256), FEED(DIRECT, DIRECT), .mirrors = true, FITTED(vecmat_cpu)},
  {"four rows on a CPU, which share the decoding of Rhs", CPU(TW_RHS_ALONG_K | TW_RHS_IS_PACKED),
   EACH(4, 4, 16), BLOCK(1, 1, 4, 4), RING(1, 256), FEED(DIRECT, DIRECT), .mirrors = true, FITTED(vecmat_cpu_four_rows)},
  {"one row, against Rhs read along k", VECMAT(TW_RHS_ALONG_K, TW_IS_QUANTISED),
   LANES(1, 1, 32), EACH(1, 1, 4), BLOCK(1, 4, 1, 1), RING(1, 2048), .occupancy = 12, FITTED(vecmat_along_k)},
  {"one row, against four columns of Rhs read along k by planes that share k", VECMAT(TW_RHS_ALONG_K, TW_IS_QUANTISED),
   LANES(1, 1, 32), EACH(1, 4, 4), BLOCK(1, 1, 1, 4), .partitions_k = 4, RING(1, 512), .occupancy = 8, FITTED(vecmat_deep_along_k)},
  {"one row, against four columns of Rhs for each plane, read along k", VECMAT(TW_LHS_ALONG_K | TW_RHS_ALONG_K, TW_IS_QUANTISED),
   LANES(1, 1, 32), EACH(1, 4, 4), BLOCK(1, 4, 1, 4), RING(1, 512), .occupancy = 8, FITTED(vecmat_wide_along_k)},
  {"one row that lies across k, staged, against Rhs read along k", FEED(SYNC, DIRECT), .mirrors = true,
   FOR(TW_ON_GPU | TW_RHS_ALONG_K, TW_LHS_ALONG_K | TW_IS_QUANTISED),
   LANES(1, 1, 32), EACH(1, 4, 4), BLOCK(1, 4, 1, 4), OR(8), RING(2, 1024), .occupancy = 8, FITTED(vecmat_staged_row)},
  {"one row, against Rhs read along a shallow k", VECMAT(TW_RHS_ALONG_K, TW_IS_QUANTISED),
   LANES(1, 4, 8), EACH(1, 4, 4), BLOCK(1, 4, 1, 16), RING(1, 128), .occupancy = 8, FITTED(vecmat_shallow)},
  {"four rows, against Rhs read along k", VECMAT(TW_RHS_ALONG_K, TW_HAS_MATRIX | TW_HAS_BLOCKS | TW_HAS_ODD_BLOCKS),
   LANES(1, 1, 32), EACH(4, 4, 4), BLOCK(1, 4, 4, 4), RING(1, 1024), .occupancy = 4, FITTED(vecmat_four_rows)},
  {"one row, against quantised Rhs read along k", VECMAT(TW_RHS_ALONG_K | TW_IS_QUANTISED, TW_HAS_BLOCKS | TW_HAS_ODD_BLOCKS),
   LANES(1, 1, 32), EACH(1, 2, 4), BLOCK(1, 4, 1, 2), RING(1, 1024), .occupancy = 6, FITTED(vecmat_quantised)},
  {"one row, against blocks that are decoded in place", VECMAT(TW_RHS_ALONG_K | TW_HAS_ODD_BLOCKS, 0),
   LANES(1, 1, 32), EACH(1, 4, 4), BLOCK(1, 4, 1, 4), RING(1, 1024), .occupancy = 4, FITTED(vecmat_odd_blocks)},
  {"one row, against scaled bytes and a deep k", VECMAT(TW_RHS_ALONG_K | TW_IS_QUANTISED, TW_RHS_IS_PACKED),
   LANES(1, 1, 32), EACH(1, 2, 4), BLOCK(1, 4, 1, 2), RING(1, 4096), .occupancy = 6, FITTED(vecmat_scaled_bytes)},
  {"one row, against Rhs read along n", VECMAT(0, TW_RHS_ALONG_K),
   LANES(1, 8, 4), EACH(1, 4, 4), BLOCK(1, 4, 1, 32), RING(1, 128), .occupancy = 8, FITTED(vecmat_along_n)},
  {"one row, against Rhs read along n by planes that share k", VECMAT(0, TW_RHS_ALONG_K | TW_IS_QUANTISED),
   LANES(1, 4, 8), EACH(1, 4, 4), BLOCK(1, 1, 1, 16), .partitions_k = 8, RING(1, 256), .occupancy = 4, FITTED(vecmat_deep_along_n)},
  {"four rows, against Rhs read along n by planes that share k", VECMAT(0, TW_RHS_ALONG_K | TW_IS_QUANTISED | TW_HAS_MATRIX),
   LANES(1, 8, 4), EACH(4, 4, 4), BLOCK(1, 1, 4, 32), .partitions_k = 8, RING(1, 128), .occupancy = 2, FITTED(vecmat_rows_along_n)},
  {"sixteen staged rows, against packed columns that each lane decodes for itself", FEED(SYNC, DIRECT), .mirrors = true,
   FOR(TW_ON_GPU | TW_RHS_ALONG_K | TW_RHS_IS_PACKED, TW_HAS_MATRIX),
   LANES(1, 32, 1), EACH(16, 2, 4), BLOCK(1, 1, 16, 64), .partitions_k = 8, RING(2, 16), .occupancy = 2, FITTED(vecmat_sixteen_rows)},
  {"one row, against blocks that stay packed", FOR(TW_HAS_BLOCKS, TW_HAS_MATRIX), FEED(TMA, TMA),
   LANES(1, 4, 8), EACH(1, 2, 4), BLOCK(1, 8, 1, 8), RING(6, 128), .load_planes = 2, .occupancy = 2, .mirrors = true, FITTED(vecmat_blocks)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_SUB_GROUPS, 3, 37, 1000, TW_F32,
     "tile=vecmat,plane=sub-group,lanes_n=1,stage_k=64,split_k=0,swap=off"},
    {TW_FEATURE_PTX, 3, 37, 1000, TW_F32, "tile=vecmat,plane=nvidia,split_k=0,swap=off"},
    {0},
};

// A lane reads 16 bytes of a plain Rhs at a time, and 32 elements of a packed one.
static uint32_t lane_run(const tw_draft *draft, uint32_t f32_run) {
  const tw_dtype dtype = draft->loaded[TW_RHS].dtype;
  // Intel's compiler would keep longer runs in memory.
  if (tw_is_like_intel(draft->profile)) return tw_dtype_is_packed(dtype) ? 8 : f32_run;
  if (tw_dtype_is_packed(dtype)) return 32;
  if (draft->unit_kind->has_wide_vectors) return f32_run;
  return TW_MIN(tw_or_one(f32_run * 4 / tw_element_bytes(dtype)), 16);
}

static void complete_tile(tw_draft *draft) {
  const tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  CHOOSE(lanes_m, 1);
  CHOOSE(lanes_n, TW_MIN(tw_or_one(seed->lanes_n), config->plane_dim));
  const bool along_k = tw_k_is_contiguous(TW_RHS, config->operands[TW_RHS].stage_layout);
  const uint32_t lanes_k = tw_or_one(config->plane_dim / config->lanes_n);
  CHOOSE(tile_k, tw_fit_tile(lanes_k, along_k ? lane_run(draft, seed->lane_k) : seed->lane_k,
                             PINNED(stage_k), config->stage_k, 1));
  tw_lane_complete_extents(draft, seed->lane_m,
                           along_k ? seed->lane_n : TW_MIN(lane_run(draft, seed->lane_n), 16));
}

// As many tiles across, and as many deep, as the seed has.
static uint32_t fit_partition(const tw_draft *draft, uint32_t *rows, uint32_t *cols) {
  (void)rows;
  *cols = *cols / (tw_or_one(draft->seed->lanes_n) * draft->seed->lane_n) * draft->config.tile_n;
  return 0;
}

static uint32_t stage_depth(const tw_draft *draft, uint32_t halvings) {
  const tw_seed *seed = draft->seed;
  const uint32_t tiles = seed->depth_bytes / 4 / (tw_or_one(seed->lanes_k) * seed->lane_k);
  const uint32_t depth = tw_or_one(tiles >> halvings) * draft->config.tile_k;
  // In a stage of whole blocks, the compiler knows where each line's bits lie.
  const uint32_t block = tw_dtype_info_of(draft->loaded[TW_RHS].dtype)->block_elements;
  return draft->unit_kind->has_wide_vectors && !halvings ? TW_MAX(depth, block) : depth;
}

static uint32_t direct_start(const tw_config *config, tw_side side, bool along_k) {
  if (along_k) return tw_or_one(config->tile_k * config->lanes_n / config->plane_dim);
  return side == TW_LHS ? 1 : tw_or_one(config->tile_n / config->lanes_n);
}

static tw_status derive(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  TW_REQUIRE(config->lanes_m == 1 && config->plane_dim % config->lanes_n == 0,
             "tile=vecmat: every lane holds all of the few rows, and the lanes across them must "
             "divide the plane of %u; %u x %u lanes do not",
             config->plane_dim, kernel->config.lanes_m, kernel->config.lanes_n);
  const uint32_t lanes_k = config->plane_dim / config->lanes_n;
  const uint32_t cols = config->tile_n / config->lanes_n;
  const uint32_t depth = config->tile_k / lanes_k;
  TW_REQUIRE(cols * config->lanes_n == config->tile_n && tw_is_vector_width(cols),
             "tile=vecmat: %u lanes cannot share %u columns; each takes 1, 2, 4, 8 or 16",
             config->lanes_n, config->tile_n);
  TW_REQUIRE(depth * lanes_k == config->tile_k && tw_is_power_of_two(depth) && depth <= 64,
             "tile=vecmat: %u lanes cannot share tile_k=%u; each takes a power of two up to 64",
             lanes_k, config->tile_k);
  tw_derive_shared_k(kernel);
  tile->unrolled_depth = tile->steps * depth;
  tile->fragment_bytes = (tile->partition_m + tile->partition_n / config->lanes_n) * depth *
                         tw_element_bytes(kernel->sum_dtype);
  tw_operand *rhs = &kernel->operands[TW_RHS];
  const bool along_k = tw_stage_runs_along_k(rhs);
  const uint32_t run = tw_widest_vector_in(depth);
  tw_read_runs(&kernel->operands[TW_LHS], run, true, config->tile_m, depth);
  tw_read_runs(rhs, along_k ? run : cols, along_k, cols, depth);
  return TW_OK;
}

static void compose(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const tw_reads *rhs = &kernel->operands[TW_RHS].reads;
  const bool spreads = kernel->unit_kind->has_wide_vectors && rhs->run_is_along_k;
  tw_compose_shared_k(outline, spreads ? rhs->run : 1);
  tw_use(outline, "tile/vecmat");
}

static place first_read(const tw_kernel *kernel, const tw_operand *operand, uint32_t lane) {
  const tw_config *config = &kernel->own;
  const uint32_t k = lane / config->lanes_n * direct_start(config, operand->side, true);
  return operand->side == TW_LHS ? lhs_place(0, k)
                                 : rhs_place(lane % config->lanes_n * kernel->tile.sum_run, k);
}

const tw_tile tw_tile_vecmat = {
    .name = "vecmat",
    .partition_planes = 1,
    .takes_any_stage = true,
    .has_large_fragments = true,
    .works_in_steps = true,
    .leaves_lanes_idle = true,
    .seeds = SEEDS,
    .trials = TRIALS,
    .complete_plane = tw_lane_complete_plane,
    .complete_tile = complete_tile,
    .fit_partition = fit_partition,
    .stage_depth = stage_depth,
    .direct_start = direct_start,
    .derive = derive,
    .compose = compose,
    .first_read = first_read,
};
