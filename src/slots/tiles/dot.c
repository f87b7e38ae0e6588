// For few rows of f32 that a pack has rounded to 8 bits: integer dot products with ggml's codes.
#include "slots/lane_tile.h"
#include "slots/pack.h"

enum { LINE = 16 };

#define DOT(traits) .needs = (TW_RHS_ALONG_K | (traits)), FEED(DIRECT, DIRECT), .mirrors = true

// clang-format off
static const tw_seed SEEDS[] = {
  {"one row of bytes on a CPU", DOT(TW_ON_CPU),
   EACH(1, 1, 1), BLOCK(1, 1, 1, 1), RING(1, TW_SPAN_ELEMENTS), FITTED(dot_cpu)},
  {"four rows of bytes on a CPU", DOT(TW_ON_CPU),
   EACH(4, 2, 1), BLOCK(1, 1, 4, 2), RING(1, TW_SPAN_ELEMENTS), FITTED(dot_cpu_four_rows)},
  {"eight rows of bytes on a CPU", DOT(TW_ON_CPU),
   EACH(8, 4, 1), BLOCK(1, 1, 8, 4), RING(1, TW_SPAN_ELEMENTS), FITTED(dot_cpu_eight_rows)},
  {"one row of bytes", DOT(TW_ON_GPU),
   EACH(1, 4, 1), BLOCK(1, 4, 1, 4), RING(1, 1024), .occupancy = 4, FITTED(dot_one_row)},
  {"four rows of bytes", DOT(TW_ON_GPU),
   EACH(4, 4, 1), BLOCK(1, 4, 4, 4), RING(1, 512), .occupancy = 4, FITTED(dot_four_rows)},
  {0},
};
// clang-format on

// A CPU takes as many lines as its vectors have words.
static void complete_tile(tw_draft *draft) {
  const tw_config *config = &draft->config;
  const uint32_t lines = draft->unit_kind->has_wide_vectors
                             ? tw_widest_vector_in(draft->profile->vector_bytes / 4)
                             : 1;
  CHOOSE(lanes_m, 1);
  CHOOSE(lanes_n, 1);
  CHOOSE(tile_k, tw_fit_tile(config->plane_dim * LINE, lines, PINNED(stage_k), config->stage_k, 1));
  tw_lane_complete_extents(draft, draft->seed->lane_m, draft->seed->lane_n);
}

static uint32_t stage_depth(const tw_draft *draft, uint32_t halvings) {
  return draft->seed->depth_bytes >> halvings;
}

static uint32_t direct_start(const tw_config *config, tw_side side, bool along_k) {
  (void)config, (void)side;
  return along_k ? LINE : 1;
}

static uint32_t lane_lines(const tw_config *config) {
  return config->tile_k / (config->plane_dim * LINE);
}

static tw_status check_operands(const tw_kernel *kernel, tw_error *error) {
  const tw_operand *lhs = &kernel->operands[TW_LHS], *rhs = &kernel->operands[TW_RHS];
  TW_REQUIRE(
      kernel->signature.precision == TW_PRECISION_I8,
      "tile=dot multiplies f32 in 8 bits, by one of ggml's formats; ask for the precision i8 "
      "with those types, or use tile=vecmat");
  TW_REQUIRE(
      lhs->is_in_spans && tw_stage_runs_along_k(lhs),
      "tile=dot needs the f32 operand as its Lhs, rounded by a pack and along k; leave swap, "
      "%s.pack, %s.stage_dtype and %s.stage_layout out",
      lhs->name, lhs->name, lhs->name);
  TW_REQUIRE(lhs->config.loader == TW_LOADER_DIRECT && rhs->config.loader == TW_LOADER_DIRECT &&
                 rhs->config.vector_size == LINE,
             "tile=dot reads both operands in place; use loader=direct and %s.vector_size=%d",
             rhs->name, LINE);
  return TW_OK;
}

static tw_status derive(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  const uint32_t lines = lane_lines(config);
  TW_TRY(check_operands(kernel, error));
  TW_REQUIRE(config->lanes_m == 1 && config->lanes_n == 1 && tw_is_vector_width(config->tile_n),
             "tile=dot: its lanes share only k, and each takes 1, 2, 4, 8 or 16 columns; not %u x "
             "%u lanes and %u columns",
             config->lanes_m, config->lanes_n, config->tile_n);
  TW_REQUIRE(lines * LINE * config->plane_dim == config->tile_k && tw_is_vector_width(lines),
             "tile=dot: %u lanes cannot share tile_k=%u; each takes a power of two from 16 to 256",
             config->plane_dim, config->tile_k);
  tw_derive_shared_k(kernel);
  tile->unrolled_depth = tile->steps * lines * LINE / 4;
  tile->fragment_bytes =
      (tile->partition_m + tile->partition_n) * lines * TW_SPAN_BYTES / (TW_SPAN_ELEMENTS / LINE);
  for (int side = 0; side < 2; side++) tw_read_runs(&kernel->operands[side], LINE, true, 1, LINE);
  return TW_OK;
}

static void compose(tw_outline *outline) {
  const tw_kernel *kernel = outline->kernel;
  const uint32_t lines = lane_lines(&kernel->own), bits = lines * 32;
  // NVIDIA's instruction is older than its tensor cores, which are what a profile tells.
  TW_DEFINE_NUMBERS(outline, "",
                    {"USES_DOT_BYTES", kernel->features & TW_FEATURE_PTX &&
                                           kernel->device_features & TW_TENSOR_CORE_FEATURES});
  tw_define(outline, "", "X86_BYTE_PAIRS", "__builtin_ia32_pmaddubsw%u", bits);
  tw_define(outline, "", "X86_SHORT_PAIRS", "__builtin_ia32_pmaddwd%u", bits);
  tw_compose_shared_k(outline, lines);
  tw_use(outline, "tile/dot_lines");
  tw_use(outline, "tile/dot");
}

const tw_tile tw_tile_dot = {
    .name = "dot",
    .partition_planes = 1,
    .reads_spans = true,
    .cpu_band = 8,
    .takes_any_stage = true,
    .has_large_fragments = true,
    .works_in_steps = true,
    .leaves_lanes_idle = true,
    .seeds = SEEDS,
    .complete_plane = tw_lane_complete_plane,
    .complete_tile = complete_tile,
    .stage_depth = stage_depth,
    .direct_start = direct_start,
    .derive = derive,
    .compose = compose,
};
