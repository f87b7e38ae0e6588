// Completes the sizes: lanes, tile, partitions and stage.
#include "select/draft.h"

static uint32_t or_one(uint32_t value) { return value ? value : 1; }

static uint32_t greatest_common_divisor(uint32_t left, uint32_t right) {
  while (right) {
    const uint32_t rest = left % right;
    left = right;
    right = rest;
  }
  return left;
}

static uint32_t stage_bytes(const tw_draft *draft, int side) {
  return tw_element_bytes(draft->config.operands[side].stage_dtype);
}

static uint32_t sum_bytes(const tw_draft *draft) {
  return tw_element_bytes(tw_sum_dtype(draft->signature));
}

// A seed's lanes are for a plane of 32, or of its own size; another width changes the widest way.
static void complete_lanes(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  if (config->tile != TW_TILE_REGISTER) {
    const uint32_t lanes_n = config->tile == TW_TILE_VECMAT ? or_one(seed->lanes_n) : 1;
    CHOOSE(lanes_m, 1);
    CHOOSE(lanes_n, TW_MIN(lanes_n, config->plane_dim));
    return;
  }
  uint32_t lanes_m = or_one(seed->lanes_m);
  uint32_t lanes_n = or_one(seed->lanes_n);
  while (lanes_m * lanes_n > config->plane_dim) *(lanes_n > lanes_m ? &lanes_n : &lanes_m) /= 2;
  while (lanes_m * lanes_n < config->plane_dim) *(lanes_n < lanes_m ? &lanes_n : &lanes_m) *= 2;
  if (PINNED(tile_m)) lanes_m = greatest_common_divisor(lanes_m, config->tile_m);
  if (PINNED(tile_n))
    lanes_m = TW_MAX(lanes_m, config->plane_dim / or_one(tw_lowest_bit(config->tile_n)));
  CHOOSE(lanes_m, PINNED(lanes_n) ? or_one(config->plane_dim / config->lanes_n) : lanes_m);
  CHOOSE(lanes_n, or_one(config->plane_dim / or_one(config->lanes_m)));
}

// A lane's share of the tile shrinks until the tile divides a pinned stage.
static uint32_t fit_tile(uint32_t lanes, uint32_t share, bool is_pinned, uint32_t stage,
                         uint32_t partitions) {
  if (!is_pinned) return lanes * share;
  return lanes * greatest_common_divisor(share, or_one(stage / (lanes * partitions)));
}

// A vecmat lane reads 16 bytes of a plain Rhs at a time, and 32 elements of a packed one.
static uint32_t vecmat_run(const tw_draft *draft, uint32_t f32_run) {
  const tw_dtype dtype = draft->signature->operands[TW_RHS].dtype;
  if (tw_dtype_is_packed(dtype)) return 32;
  return draft->config.plane_dim == 1 ? f32_run
                                      : TW_MIN(or_one(f32_run * 4 / tw_element_bytes(dtype)), 16);
}

static void complete_lane_tile(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  uint32_t rows = seed->lane_m;
  uint32_t cols = seed->lane_n;
  if (config->tile == TW_TILE_VECMAT) {
    const bool along_k = tw_k_is_contiguous(TW_RHS, config->operands[TW_RHS].stage_layout);
    if (!along_k) cols = TW_MIN(vecmat_run(draft, cols), 16);
    const uint32_t lanes_k = or_one(config->plane_dim / config->lanes_n);
    CHOOSE(tile_k, fit_tile(lanes_k, along_k ? vecmat_run(draft, seed->lane_k) : seed->lane_k,
                            PINNED(stage_k), config->stage_k, 1));
  } else if (config->plane_dim == 1) {
    // Seeds are for 32 vector registers; with 16, a tile has 12 vectors of sums.
    if (draft->profile->unit_registers < 32 && rows * cols > 12) {
      rows = rows % 3 ? 4 : 6;
      cols = 12 / rows;
    }
    cols *= (seed->short_vectors ? 16 : draft->profile->vector_bytes) / sum_bytes(draft);
  } else if (sum_bytes(draft) == 8) {
    rows = or_one(rows / 2);
    cols = or_one(cols / 2);
  }
  CHOOSE(tile_m, fit_tile(config->lanes_m, rows, PINNED(stage_m), config->stage_m,
                          or_one(config->partitions_m)));
  CHOOSE(tile_n, fit_tile(config->lanes_n, cols, PINNED(stage_n), config->stage_n,
                          or_one(config->partitions_n)));
}

static void complete_matrix_tile(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_dtype dtype = config->operands[TW_LHS].stage_dtype;
  if (config->tile == TW_TILE_WGMMA) {
    CHOOSE(tile_m, 64);
    const uint32_t width =
        PINNED(stage_n) ? config->stage_n / or_one(config->partitions_n) : draft->seed->lane_n;
    CHOOSE(tile_n, width > 256 || (draft->seed->lane_n < draft->seed->partition_n &&
                                   width % draft->seed->lane_n == 0)
                       ? draft->seed->lane_n
                       : or_one(width));
    CHOOSE(tile_k, or_one(32 / tw_element_bytes(dtype)));
    return;
  }
  const tw_instruction *instruction =
      tw_instruction_for(config->tile, config->plane_dim, draft->profile->features);
  CHOOSE(tile_m, instruction ? instruction->m : 16);
  CHOOSE(tile_n, instruction ? instruction->n : 16);
  CHOOSE(tile_k, instruction ? tw_instruction_depth(instruction, dtype) : 16);
}

static bool divides_stage(const tw_draft *draft, uint32_t along_m, uint32_t along_n) {
  const tw_config *config = &draft->config;
  return (!PINNED(stage_m) || config->stage_m % (along_m * config->tile_m) == 0) &&
         (!PINNED(stage_n) || config->stage_n % (along_n * config->tile_n) == 0);
}

// Of the ways to arrange a pinned number of partitions, the nearest to the seed's proportions.
static uint32_t arrange_along_m(const tw_draft *draft, uint32_t count) {
  const tw_config *config = &draft->config;
  if (PINNED(partitions_n)) return or_one(count / config->partitions_n);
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

static void complete_partitions(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  const uint32_t each = config->tile == TW_TILE_WGMMA ? 4 : 1;
  if (PINNED(planes)) {
    const uint32_t count = or_one(config->planes / each);
    CHOOSE(partitions_m, arrange_along_m(draft, count));
    CHOOSE(partitions_n, or_one(count / config->partitions_m));
    return;
  }
  const bool is_ordered = config->operands[TW_LHS].tiling == TW_TILING_ORDERED;
  uint32_t along_m = seed->partitions_m * (is_ordered ? seed->partitions_n : 1);
  uint32_t along_n = is_ordered ? 1 : seed->partitions_n;
  const uint32_t roles = config->pipeline == TW_PIPELINE_SPECIALIZED && each == 1 ? 2 : 1;
  // Each emulated plane needs local memory of its own.
  const uint32_t most = TW_MIN(draft->profile->max_units / (each * roles * config->plane_dim),
                               config->emulate ? 4 : UINT32_MAX);
  while (along_m * along_n > or_one(most)) *(along_n > along_m ? &along_n : &along_m) /= 2;
  if (PINNED(stage_m))
    along_m = greatest_common_divisor(along_m, or_one(config->stage_m / config->tile_m));
  if (PINNED(stage_n))
    along_n = greatest_common_divisor(along_n, or_one(config->stage_n / config->tile_n));
  CHOOSE(partitions_m, along_m);
  CHOOSE(partitions_n, along_n);
  config->planes = config->partitions_m * config->partitions_n * each;
}

// Sums may take half of a GPU unit's registers. Intel's compiler spills dpas's beyond an eighth.
static uint32_t halvings_to_fit(const tw_draft *draft, uint32_t partition_sums) {
  const tw_config *config = &draft->config;
  if (draft->profile->is_cpu || config->plane_dim == 1 || config->tile == TW_TILE_WGMMA) return 0;
  const uint32_t most =
      or_one((draft->profile->unit_registers + 1) / (config->tile == TW_TILE_DPAS ? 8 : 2));
  uint32_t halvings = 0;
  while (partition_sums / config->plane_dim * sum_bytes(draft) / 4 >> halvings > most) halvings++;
  return halvings;
}

// The seed's partition, as whole tiles, with as many sums to a unit as the seed has.
static void complete_outer_extents(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  uint32_t rows = seed->partition_m;
  uint32_t cols = seed->partition_n;
  uint32_t halvings = draft->shrink / 2;
  if (config->plane_dim == 1) {
    rows /= config->partitions_m;
    cols = cols * 4 / sum_bytes(draft) / config->partitions_n;
  } else if (config->tile == TW_TILE_REGISTER) {
    rows = rows * config->lanes_m / or_one(seed->lanes_m);
    cols = cols * config->lanes_n / or_one(seed->lanes_n);
  } else if (config->tile == TW_TILE_VECMAT) {
    cols = cols / (or_one(seed->lanes_n) * seed->lane_n) * config->tile_n;
  }
  if (config->plane_dim > 1 && config->tile == TW_TILE_REGISTER && sum_bytes(draft) == 8)
    halvings++;
  halvings = TW_MAX(halvings, draft->shrink / 2 + halvings_to_fit(draft, rows * cols));
  uint32_t tiles_m = or_one(rows / config->tile_m);
  uint32_t tiles_n = or_one(cols / config->tile_n);
  // An emulated instruction is a long piece of code, and is there to be tested rather than timed.
  if (config->emulate) tiles_m = TW_MIN(tiles_m, 2), tiles_n = TW_MIN(tiles_n, 2);
  if (config->plane_dim == 1) halvings = draft->shrink * 3 / 2;
  for (; halvings > 0; halvings--) {
    const bool rows_are_more = tiles_m * config->tile_m >= tiles_n * config->tile_n;
    *(tiles_n == 1 || (tiles_m > 1 && rows_are_more) ? &tiles_m : &tiles_n) /= 2;
    tiles_m = or_one(tiles_m);
  }
  CHOOSE(stage_m, tiles_m * config->tile_m * config->partitions_m);
  CHOOSE(stage_n, tiles_n * config->tile_n * config->partitions_n);
}

static bool has_walk(const tw_draft *draft, tw_walk walk) {
  return tw_loader_info_of(draft->config.operands[TW_LHS].loader)->walk == walk ||
         tw_loader_info_of(draft->config.operands[TW_RHS].loader)->walk == walk;
}

// A register tile may have any depth. It takes one only where lines must stay inside tiles.
static uint32_t register_tile_depth(const tw_draft *draft, uint32_t depth) {
  const tw_config *config = &draft->config;
  if (config->plane_dim == 1) return depth;
  for (int side = 0; side < 2; side++) {
    const tw_operand_config *operand = &config->operands[side];
    const bool has_tiles =
        operand->tiling != TW_TILING_STRIDED || has_walk(draft, TW_WALK_TILEWISE);
    const bool reads_along_k =
        operand->loader != TW_LOADER_DIRECT && tw_k_is_contiguous(side, operand->stage_layout);
    if (has_tiles || reads_along_k)
      return greatest_common_divisor(depth,
                                     TW_MAX(16 / stage_bytes(draft, side), operand->vector_size));
  }
  return 1;
}

static void complete_depth(tw_draft *draft) {
  tw_config *config = &draft->config;
  const uint32_t halvings = config->plane_dim == 1 ? draft->shrink : (draft->shrink + 1) / 2;
  const uint32_t bytes =
      config->tile < TW_TILE_MMA ? sum_bytes(draft) : TW_MIN(stage_bytes(draft, TW_LHS), 8);
  uint32_t depth = TW_MAX(draft->seed->depth_bytes / bytes >> halvings, 4);
  if (config->plane_dim == 1 && depth > 16) depth = depth / 16 * 16;  // whole lines
  if (config->tile == TW_TILE_VECMAT)
    depth = or_one(draft->seed->depth_bytes / 4 /
                       (or_one(draft->seed->lanes_k) * draft->seed->lane_k) >>
                   halvings) *
            config->tile_k;
  if (config->emulate && config->tile >= TW_TILE_MMA) depth = TW_MIN(depth, 2 * config->tile_k);
  for (int side = 0; side < 2; side++) {
    const tw_operand_config *operand = &config->operands[side];
    const bool along_k = tw_k_is_contiguous(side, operand->stage_layout);
    if (tw_k_is_contiguous(side, draft->signature->operands[side].layout))
      depth = TW_MAX(depth, operand->vector_size);
    if (tw_stays_packed(&draft->signature->operands[side], operand->loader))
      depth =
          TW_MAX(depth, tw_dtype_info_of(draft->signature->operands[side].dtype)->block_elements);
    // A box's slices are as long as the swizzle.
    if (along_k && operand->swizzle &&
        (config->tile == TW_TILE_WGMMA || has_walk(draft, TW_WALK_BOXES)))
      depth = (16U << operand->swizzle) / stage_bytes(draft, side);
  }
  if (config->tile == TW_TILE_REGISTER)
    CHOOSE(tile_k, register_tile_depth(draft, PINNED(stage_k) ? config->stage_k : depth));
  uint32_t tiles = or_one(depth / config->tile_k);
  // A tilewise loader's planes must divide the tiles.
  const uint32_t loading = config->load_planes ? config->load_planes : config->planes;
  for (int side = 0; side < 2; side++) {
    if (tw_loader_info_of(config->operands[side].loader)->walk != TW_WALK_TILEWISE) continue;
    const uint32_t outer =
        side == TW_LHS ? config->stage_m / config->tile_m : config->stage_n / config->tile_n;
    tiles *= loading / greatest_common_divisor(loading, or_one(outer) * tiles);
  }
  CHOOSE(stage_k, tiles * config->tile_k);
}

void tw_complete_shape(tw_draft *draft) {
  tw_config *config = &draft->config;
  complete_lanes(draft);
  if (config->tile < TW_TILE_MMA)
    complete_lane_tile(draft);
  else
    complete_matrix_tile(draft);
  complete_partitions(draft);
  const uint32_t load_planes =
      draft->seed->load_planes ? draft->seed->load_planes : TW_MIN(config->planes, 4);
  CHOOSE(load_planes, config->pipeline == TW_PIPELINE_SPECIALIZED ? load_planes : 0);
  complete_outer_extents(draft);
  complete_depth(draft);
}
