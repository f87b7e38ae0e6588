#include "select/complete_shape.h"

#include "select/complete_loading.h"
#include "slots/loader.h"
#include "slots/pipeline.h"

static bool divides_stage(const tw_draft *draft, uint32_t along_m, uint32_t along_n) {
  const tw_config *config = &draft->config;
  return (!PINNED(stage_m) || config->stage_m % (along_m * config->tile_m) == 0) &&
         (!PINNED(stage_n) || config->stage_n % (along_n * config->tile_n) == 0);
}

// Of the ways to arrange a pinned number of partitions, the nearest to the seed's proportions.
static uint32_t arrange_along_m(const tw_draft *draft, uint32_t count) {
  const tw_config *config = &draft->config;
  if (PINNED(partitions_n)) return tw_or_one(count / config->partitions_n);
  if (config->operands[TW_LHS].tiling == TW_TILING_ORDERED) return count;
  const double wanted = (double)draft->seed->partitions_m / draft->seed->partitions_n;
  const bool keeps_one_way = draft->seed->partitions_m == 1 || draft->seed->partitions_n == 1;
  uint32_t best = count;
  double best_distance = 0;
  for (uint32_t along_m = count; along_m > 0; along_m--) {
    if (count % along_m || !divides_stage(draft, along_m, count / along_m)) continue;
    const double ratio =
        (double)along_m * along_m / count / (keeps_one_way ? (wanted < 1 ? 1e-9 : 1e9) : wanted);
    const double distance = ratio + 1 / ratio;
    if (best_distance == 0 || distance < best_distance) {
      best = along_m;
      best_distance = distance;
    }
  }
  return best;
}

// Whoever pins the planes or the depth has no such partitions in mind.
static uint32_t partitions_along_k(const tw_draft *draft) {
  const bool roles_forbid = tw_pipeline_at(draft->config.pipeline)->has_roles &&
                            (!draft->seed->load_planes || draft->config.persistent);
  if (PINNED(planes) || PINNED(stage_k) || roles_forbid ||
      draft->config.operands[TW_LHS].tiling == TW_TILING_ORDERED)
    return 1;
  const uint32_t room = draft->profile->max_units / draft->config.plane_dim;
  return tw_or_one(TW_MIN(draft->seed->partitions_k >> draft->shrink / 2, room));
}

static void complete_partitions(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  const uint32_t each = draft->tile->partition_planes * config->consumers * config->partitions_k;
  if (PINNED(planes)) {
    const uint32_t count = tw_or_one(config->planes / each);
    CHOOSE(partitions_m, arrange_along_m(draft, count));
    CHOOSE(partitions_n, tw_or_one(count / config->partitions_m));
    return;
  }
  const bool is_ordered = config->operands[TW_LHS].tiling == TW_TILING_ORDERED;
  uint32_t along_m = seed->partitions_m * (is_ordered ? seed->partitions_n : 1);
  uint32_t along_n = is_ordered ? 1 : seed->partitions_n;
  const uint32_t roles = tw_pipeline_at(config->pipeline)->has_roles && each == 1 ? 2 : 1;
  // Each emulated plane needs local memory of its own.
  const uint32_t most = TW_MIN(draft->profile->max_units / (each * roles * config->plane_dim),
                               config->emulate ? 4 : UINT32_MAX);
  while (along_m * along_n > tw_or_one(most)) *(along_n > along_m ? &along_n : &along_m) /= 2;
  if (PINNED(stage_m))
    along_m = tw_common_divisor(along_m, tw_or_one(config->stage_m / config->tile_m));
  if (PINNED(stage_n))
    along_n = tw_common_divisor(along_n, tw_or_one(config->stage_n / config->tile_n));
  CHOOSE(partitions_m, along_m);
  CHOOSE(partitions_n, along_n);
  config->planes = config->partitions_m * config->partitions_n * each;
}

// Sums may take half of a GPU unit's registers. Intel's compiler spills beyond an eighth, and AMD's
// beyond a quarter in a long epilogue.
static uint32_t halvings_to_fit(const tw_draft *draft, uint32_t partition_sums) {
  if (draft->profile->is_cpu || draft->tile->sums_cannot_spill) return 0;
  const bool is_tight = tw_is_like_amd(draft->profile) && !tw_tile_is_matrix(draft->tile) &&
                        tw_has_long_epilogue(draft->signature);
  const uint32_t share = tw_is_like_intel(draft->profile) ? 8 : is_tight ? 4 : 2;
  const uint32_t most = tw_or_one((draft->profile->unit_registers + 1) / share);
  const uint32_t words = partition_sums / draft->config.plane_dim * tw_draft_sum_bytes(draft) / 4;
  uint32_t halvings = 0;
  while (words >> halvings > most) halvings++;
  return halvings;
}

// The seed's partition, as whole tiles, with as many sums to a unit as the seed has.
static void complete_outer_extents(tw_draft *draft) {
  tw_config *config = &draft->config;
  uint32_t rows = draft->seed->partition_m;
  uint32_t cols = draft->seed->partition_n;
  uint32_t halvings = draft->shrink * 3 / 2;
  if (draft->unit_kind->has_wide_vectors) {
    // A CPU's seed gives the whole block, in f32.
    rows /= config->partitions_m;
    cols = cols * 4 / tw_draft_sum_bytes(draft) / config->partitions_n;
  } else {
    const uint32_t asked =
        draft->tile->fit_partition ? draft->tile->fit_partition(draft, &rows, &cols) : 0;
    halvings = draft->shrink / 2 + TW_MAX(asked, halvings_to_fit(draft, rows * cols));
  }
  uint32_t tiles_m = tw_or_one(rows / config->tile_m);
  uint32_t tiles_n = tw_or_one(cols / config->tile_n);
  // An emulated instruction is a long piece of code, and is there to be tested rather than timed.
  if (config->emulate) tiles_m = TW_MIN(tiles_m, 2), tiles_n = TW_MIN(tiles_n, 2);
  for (; halvings > 0; halvings--) {
    const bool rows_are_more = tiles_m * config->tile_m >= tiles_n * config->tile_n;
    *(tiles_n == 1 || (tiles_m > 1 && rows_are_more) ? &tiles_m : &tiles_n) /= 2;
    tiles_m = tw_or_one(tiles_m);
  }
  CHOOSE(stage_m, tiles_m * config->tile_m * config->partitions_m);
  CHOOSE(stage_n, tiles_n * config->tile_n * config->partitions_n);
}

static uint32_t seed_depth(const tw_draft *draft) {
  const bool is_core = draft->unit_kind->has_wide_vectors;
  const uint32_t halvings = is_core ? draft->shrink : (draft->shrink + 1) / 2;
  if (draft->tile->stage_depth) return draft->tile->stage_depth(draft, halvings);
  const bool is_matrix = tw_tile_is_matrix(draft->tile);
  const uint32_t bytes =
      is_matrix ? tw_draft_stage_bytes(draft, TW_LHS) : tw_draft_sum_bytes(draft);
  const uint32_t depth =
      TW_MAX(draft->seed->depth_bytes / bytes / tw_stages_for_each(draft) >> halvings, 4);
  if (is_matrix && draft->config.emulate) return TW_MIN(depth, 2 * draft->config.tile_k);
  // A deeper stage has so many lines on their way that Intel's compiler spills.
  if (!is_matrix && tw_is_like_intel(draft->profile))
    return TW_MIN(depth, tw_dtype_unit_bytes(draft->loaded[TW_LHS].dtype) < 4 ? 32 : 16);
  return is_core && depth > 16 ? depth / 16 * 16 : depth;  // whole lines
}

// On its way to a matrix tile, each byte that a unit transposes takes a register.
static uint32_t depth_for_turned_bytes(const tw_draft *draft, uint32_t depth) {
  enum { MOST_BYTES = 128 };
  const tw_config *config = &draft->config;
  uint32_t slices = 0;
  for (int side = 0; side < 2 && tw_tile_is_matrix(draft->tile); side++) {
    if (tw_draft_stage_bytes(draft, side) == 1 &&
        config->operands[side].stage_layout != draft->loaded[side].layout)
      slices += side == TW_LHS ? config->stage_m : config->stage_n;
  }
  const uint64_t room = (uint64_t)MOST_BYTES * tw_loading_planes(config) * config->plane_dim;
  while (depth > config->tile_k && (uint64_t)slices * depth * config->partitions_k > room)
    depth /= 2;
  return depth;
}

static void complete_depth(tw_draft *draft) {
  tw_config *config = &draft->config;
  uint32_t depth = depth_for_turned_bytes(draft, seed_depth(draft));
  for (int side = 0; side < 2; side++) {
    const tw_operand_config *operand = &config->operands[side];
    const bool along_k = tw_k_is_contiguous(side, operand->stage_layout);
    if (tw_k_is_contiguous(side, draft->loaded[side].layout))
      depth = TW_MAX(depth, operand->vector_size);
    const uint32_t block = tw_dtype_info_of(draft->loaded[side].dtype)->block_elements;
    const bool lasts_round = tw_stages_to_a_block(draft) && config->stages * depth == block;
    if (tw_keeps_blocks(&draft->loaded[side], side, operand) && !lasts_round)
      depth = TW_MAX(depth, block);
    // A box's slices are as long as the swizzle.
    if (along_k && operand->swizzle &&
        (draft->tile->reads_boxes || tw_has_walk(config, TW_WALK_BOXES)))
      depth = (16U << operand->swizzle) / tw_draft_stage_bytes(draft, side);
  }
  if (draft->tile->complete_tile_depth)
    draft->tile->complete_tile_depth(
        draft, PINNED(stage_k) ? tw_or_one(config->stage_k / config->partitions_k) : depth);
  uint32_t tiles = tw_or_one(depth / config->tile_k);
  // A tilewise loader's planes must divide the tiles.
  const uint32_t loading = tw_loading_planes(config);
  for (int side = 0; side < 2; side++) {
    if (tw_loader_info_of(config->operands[side].loader)->walk != TW_WALK_TILEWISE) continue;
    const uint32_t outer =
        side == TW_LHS ? config->stage_m / config->tile_m : config->stage_n / config->tile_n;
    tiles *= loading / tw_common_divisor(loading, tw_or_one(outer) * tiles);
  }
  CHOOSE(stage_k, tiles * config->tile_k * config->partitions_k);
}

void tw_complete_shape(tw_draft *draft) {
  tw_config *config = &draft->config;
  draft->tile->complete_tile(draft);
  const bool may_take_turns =
      tw_pipeline_at(config->pipeline)->has_roles && (!PINNED(persistent) || config->persistent);
  CHOOSE(consumers, may_take_turns ? tw_or_one(draft->seed->consumers) : 1);
  CHOOSE(partitions_k, partitions_along_k(draft));
  complete_partitions(draft);
  const uint32_t load_planes =
      draft->seed->load_planes ? draft->seed->load_planes : TW_MIN(config->planes, 4);
  CHOOSE(load_planes, tw_pipeline_at(config->pipeline)->has_roles ? load_planes : 0);
  complete_outer_extents(draft);
  complete_depth(draft);
}
