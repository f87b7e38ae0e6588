// A CPU core multiplies a few rows by a few of its vectors, through the whole depth of the stage.
#include "slots/lane_tile.h"
#include "slots/writer.h"

enum { MAX_TILE_VECTORS = 128, MAX_EDGE_LOOPS = 4, TINY_TILE_SUMS = 16 };

#define CPU(traits) .needs = (TW_ON_CPU | (traits))

// clang-format off
static const tw_seed SEEDS[] = {
  // Depths are no power of two, which would put every panel in the same sets of the cache.
  {"a CPU's packed panels of Rhs, with Lhs read in place", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE),
   EACH(6, 4, 1), BLOCK(1, 1, 516, 256), RING(1, 1088), FEED(DIRECT, SYNC), .mirrors = true, FITTED(simd_rhs_panels)},
  {"a CPU's panels of Rhs, with eight rows of Lhs read in place", CPU(TW_LHS_IS_NATIVE),
   EACH(8, 3, 1), BLOCK(1, 1, 512, 288), RING(1, 1088), FEED(DIRECT, SYNC), .mirrors = true, FITTED(simd_eight_rows)},
  {"a CPU's packed panels of both operands", CPU(0),
   EACH(8, 3, 1), BLOCK(1, 1, 256, 528), RING(1, 832), FITTED(simd_both_panels)},
  {"a CPU's narrow packed panels of both operands", CPU(0), .unless = TW_LHS_IS_NATIVE,
   EACH(8, 1, 1), BLOCK(1, 1, 64, 32), RING(1, 2112), .mirrors = true, FITTED(simd_narrow_panels)},
  {"a CPU's narrow panel, for few columns", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE),
   EACH(8, 1, 1), BLOCK(1, 1, 256, 32), RING(1, 8256), FEED(DIRECT, SYNC), .mirrors = true, FITTED(simd_few_columns)},
  {"small operands that a CPU reads in place", CPU(TW_LHS_IS_NATIVE), .unless = TW_RHS_ALONG_K,
   EACH(6, 4, 1), BLOCK(1, 1, 132, 256), RING(1, 256), FEED(DIRECT, DIRECT), FITTED(simd_in_place)},
  {"a CPU's short stages of a wide Rhs, read in place", CPU(TW_LHS_IS_NATIVE), .unless = TW_RHS_ALONG_K,
   EACH(8, 3, 1), BLOCK(1, 1, 64, 768), RING(1, 128), FEED(DIRECT, DIRECT), .mirrors = true, FITTED(simd_wide_in_place)},
  {"narrow matrices of a batch, which a CPU reads in place", CPU(TW_LHS_IS_NATIVE | TW_IS_BATCHED), .unless = TW_RHS_ALONG_K,
   EACH(8, 1, 1), BLOCK(1, 1, 64, 64), RING(1, 512), FEED(DIRECT, DIRECT), .mirrors = true, FITTED(simd_narrow_in_place)},
  {"tiny matrices that a CPU reads in place, in short vectors", CPU(TW_LHS_IS_NATIVE | TW_IS_BATCHED), .unless = TW_RHS_ALONG_K,
   EACH(4, 1, 1), BLOCK(1, 1, 32, 32), RING(1, 128), FEED(DIRECT, DIRECT), .short_vectors = true, FITTED(simd_tiny_batch)},
  {"a few rows on a CPU, against Rhs read along n", CPU(0), .unless = TW_RHS_ALONG_K,
   EACH(1, 4, 1), BLOCK(1, 1, 4, 2048), RING(1, 32), FEED(DIRECT, DIRECT), .mirrors = true, FITTED(simd_few_rows)},
  {"a CPU's taller tiles", CPU(TW_IS_TUNING),
   EACH(12, 2, 1), BLOCK(1, 1, 516, 256), RING(1, 1088), FITTED(simd_tall)},
  {"a CPU's packed panels of Lhs, with Rhs read in place", CPU(TW_IS_TUNING), .unless = TW_RHS_ALONG_K,
   EACH(8, 3, 1), BLOCK(1, 1, 512, 480), RING(1, 1088), FEED(SYNC, DIRECT), FITTED(simd_lhs_panels)},
  {0},
};
// clang-format on

static void complete_plane(tw_draft *draft) {
  CHOOSE(plane_dim, tw_tile_simd.plane_dim);
  CHOOSE(emulate, false);
}

static void complete_tile(tw_draft *draft) {
  uint32_t rows = draft->seed->lane_m;
  uint32_t vectors = draft->seed->lane_n;
  // Seeds are for 32 vector registers; with 16, a tile has 12 vectors of sums.
  if (draft->profile->unit_registers < 32 && rows * vectors > 12) {
    rows = rows % 3 ? 4 : 6;
    vectors = 12 / rows;
  }
  const uint32_t vector_bytes = draft->seed->short_vectors ? 16 : draft->profile->vector_bytes;
  CHOOSE(lanes_m, 1);
  CHOOSE(lanes_n, 1);
  tw_lane_complete_extents(draft, rows, vectors * (vector_bytes / tw_draft_sum_bytes(draft)));
}

static void complete_tile_depth(tw_draft *draft, uint32_t stage_depth) {
  CHOOSE(tile_k, stage_depth);
}

// Lhs is broadcast an element at a time.
static uint32_t direct_start(const tw_config *config, tw_side side, bool along_k) {
  return along_k || side == TW_LHS ? 1 : config->tile_n;
}

static tw_status derive(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  tw_operand *rhs = &kernel->operands[TW_RHS];
  const char *name = tw_tile_at(config->tile)->name;
  TW_REQUIRE(config->plane_dim == tw_tile_simd.plane_dim,
             "plane_dim=%u: tile=simd is for planes of one unit; leave one of the keys out",
             config->plane_dim);
  TW_REQUIRE(config->lanes_m * config->lanes_n == 1, "tile=%s: %u x %u lanes are not a plane of 1",
             name, kernel->config.lanes_m, kernel->config.lanes_n);
  // The run is the Rhs line, so that a config can follow the width of a CPU's registers.
  tile->sum_run = tw_widest_vector_in(config->tile_n);
  if (rhs->config.vector_size > 1) tile->sum_run = TW_MIN(tile->sum_run, rhs->config.vector_size);
  tile->patch_runs = config->tile_m * config->tile_n / tile->sum_run;
  TW_REQUIRE(tile->patch_runs <= MAX_TILE_VECTORS,
             "tile=%s: a %u x %u tile is %u vectors of sums, more than %d; use a smaller one", name,
             config->tile_m, config->tile_n, tile->patch_runs, MAX_TILE_VECTORS);
  tw_read_runs(&kernel->operands[TW_LHS], 1, false, config->tile_m, 1);
  tw_read_runs(rhs, tile->sum_run, false, tile->sum_run, 1);
  return TW_OK;
}

static void compose(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const bool is_alone = kernel->units == 1;
  // A tiny tile would spend more on hiding its waits than on them.
  const bool hides_waits = is_alone && kernel->own.tile_m * kernel->own.tile_n > TINY_TILE_SUMS;
  const uint32_t row_runs = kernel->own.tile_n / kernel->tile.sum_run;
  const uint32_t fewest_runs = is_alone && row_runs <= MAX_EDGE_LOOPS ? 1 : row_runs;
  TW_DEFINE_NUMBERS(outline, "", {"FINISHES_LATE", hides_waits && !kernel->writer.kind->gathers},
                    // With one row, the reader does.
                    {"PREFETCHES_IN_PLACE", hides_waits && kernel->own.tile_m > 1},
                    {"HAS_EDGE_LOOPS", fewest_runs < row_runs}, {"FEWEST_RUNS", fewest_runs});
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand *operand = &kernel->operands[side];
    const bool has_stage = operand->transfer->has_stage;
    TW_DEFINE_NUMBERS(
        outline, tw_side_prefix(side),
        {"IS_PREFETCHED", is_alone && has_stage && !operand->keeps_blocks},
        {"IS_DIRECT_ACROSS_K", !has_stage && !tw_k_is_contiguous(side, operand->global.layout)});
    tw_use_for(outline, "tile/simd_source", tw_side_name(side));
  }
  tw_use(outline, "tile/simd");
}

const tw_tile tw_tile_simd = {
    .name = "simd",
    .partition_planes = 1,
    .plane_dim = 1,
    .wants_panels = true,
    .minds_edges = true,
    .seeds = SEEDS,
    .complete_plane = complete_plane,
    .complete_tile = complete_tile,
    .complete_tile_depth = complete_tile_depth,
    .direct_start = direct_start,
    .derive = derive,
    .compose = compose,
};
