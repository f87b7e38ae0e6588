#include "slots/tile.h"
enum { MAX_UNIT_SUMS = 256, MAX_UNROLLED_MULTIPLIES = 16384 };

#define ROW(name, NAME) &tw_tile_##name,
static const tw_tile *const TILES[] = {TW_TILE_ROWS(ROW)};

const tw_tile *tw_tile_at(uint32_t row) { return row < TW_COUNT(TILES) ? TILES[row] : NULL; }

uint32_t tw_tile_row(const tw_tile *tile) {
  uint32_t row = 0;
  while (row + 1 < TW_COUNT(TILES) && TILES[row] != tile) row++;
  return row;
}

const tw_tile *tw_tile_of(const tw_config *config, uint32_t features) {
  const tw_tile *named = TILES[config->tile];
  return named->other && named->means_other(config->plane_dim, features) ? named->other : named;
}

const tw_instruction *tw_instruction_for(const tw_tile *tile, uint32_t plane_dim) {
  for (const tw_instruction *form = tile->instructions; form && form->feature; form++) {
    if (!plane_dim || form->plane_dim == plane_dim) return form;
  }
  return NULL;
}

bool tw_instruction_takes(const tw_instruction *instruction, tw_dtype dtype) {
  for (size_t nth = 0; dtype && nth < TW_COUNT(instruction->dtypes); nth++) {
    if (instruction->dtypes[nth] == dtype) return true;
  }
  return false;
}

uint32_t tw_instruction_depth(const tw_instruction *instruction, tw_dtype dtype) {
  return instruction->k_bytes / TW_MIN(tw_element_bytes(dtype), 4);
}

const tw_feature_trial *tw_feature_trial_of(tw_feature feature) {
  for (size_t row = 0; row < TW_COUNT(TILES); row++) {
    for (const tw_feature_trial *trial = TILES[row]->trials; trial && trial->feature; trial++) {
      if (trial->feature == feature) return trial;
    }
  }
  return NULL;
}

void tw_read_runs(tw_operand *operand, uint32_t run, bool along_k, uint32_t outer, uint32_t depth) {
  operand->reads = (tw_reads){run, along_k, tw_stage_runs_along_k(operand) ? depth : outer};
}

static tw_status derive_partitions(tw_kernel *kernel, const tw_tile *kind, tw_error *error) {
  const tw_config *given = &kernel->config;
  const uint32_t each = kind->partition_planes * given->consumers * given->partitions_k;
  TW_REQUIRE(given->partitions_m * given->partitions_n * each == given->planes,
             "planes=%u: %u x %u partitions of tile=%s take %u planes, %u each", given->planes,
             given->partitions_m, given->partitions_n, TILES[given->tile]->name,
             given->partitions_m * given->partitions_n * each, each);
  TW_REQUIRE(given->stage_m % (given->partitions_m * given->tile_m) == 0,
             "stage_m=%u is not whole tiles of %u for each of %u partitions", given->stage_m,
             given->tile_m, given->partitions_m);
  TW_REQUIRE(given->stage_n % (given->partitions_n * given->tile_n) == 0,
             "stage_n=%u is not whole tiles of %u for each of %u partitions", given->stage_n,
             given->tile_n, given->partitions_n);
  TW_REQUIRE(given->stage_k % given->tile_k == 0, "stage_k=%u is not whole tiles of %u",
             given->stage_k, given->tile_k);
  TW_REQUIRE(given->partitions_k == 1 || kind->works_in_steps,
             "partitions_k=%u needs a tile that one plane loads into its registers",
             given->partitions_k);
  TW_REQUIRE(given->stage_k % (given->partitions_k * given->tile_k) == 0,
             "stage_k=%u is not whole tiles of %u for each of %u partitions", given->stage_k,
             given->tile_k, given->partitions_k);
  const tw_config *own = &kernel->own;
  kernel->tile = (tw_tile_plan){
      .kind = kind,
      .partition_m = own->stage_m / own->partitions_m,
      .partition_n = own->stage_n / own->partitions_n,
      .partition_k = own->stage_k / own->partitions_k,
      .matrix_sums = kernel->sum_dtype,
      .steps = 1,
      .unit_sums = own->stage_m * own->stage_n / (tw_block_planes(own) * own->plane_dim),
      .writing_lanes = own->plane_dim,
      .patch_m = own->tile_m,
      .patch_n = own->tile_n,
  };
  return TW_OK;
}

tw_status tw_derive_tile(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  const tw_tile *kind = tw_tile_of(config, kernel->device_features);
  const char *name = TILES[config->tile]->name;
  const tw_tile_plan *tile = &kernel->tile;
  TW_TRY(derive_partitions(kernel, kind, error));
  if (tw_tile_is_matrix(kind)) {
    TW_REQUIRE(config->lanes_m == 1 && config->lanes_n == 1,
               "tile=%s fixes which lane holds what; leave lanes_m and lanes_n at 1", name);
  } else {
    TW_REQUIRE(!config->emulate, "emulate=on: tile=%s is portable code already", name);
  }
  TW_TRY(kind->derive(kernel, error));
  if (kind->minds_edges) return TW_OK;
  TW_REQUIRE(tile->unit_sums <= MAX_UNIT_SUMS,
             "a stage of %u x %u gives each unit %u sums, more than %d; use more planes or a "
             "smaller stage",
             kernel->config.stage_m, kernel->config.stage_n, tile->unit_sums, MAX_UNIT_SUMS);
  TW_REQUIRE(tile->unrolled_depth * tile->unit_sums <= MAX_UNROLLED_MULTIPLIES,
             "stage_k=%u unrolls into %u multiplies, more than %d; use a shallower stage",
             config->stage_k, tile->unrolled_depth * tile->unit_sums, MAX_UNROLLED_MULTIPLIES);
  return TW_OK;
}

bool tw_shares_fragments(const tw_kernel *kernel) {
  return kernel->operands[TW_LHS].is_fetched && kernel->tile.partition_n > kernel->own.tile_n;
}

bool tw_multiplies_by_planes(const tw_kernel *kernel) {
  const tw_operand *lhs = &kernel->operands[TW_LHS];
  const uint32_t most_cols = kernel->scaling.in_groups && kernel->scaling.group_k <= 32 ? 32 : 8;
  return lhs->is_fetched && lhs->keeps_blocks && !lhs->lasts_round &&
         !tw_shares_fragments(kernel) && kernel->own.tile_n <= most_cols &&
         tw_element_bytes(lhs->config.stage_dtype) == 2 &&
         tw_stage_runs_along_k(&kernel->operands[TW_RHS]) &&
         kernel->scaling.group_k % (2 * kernel->own.tile_k) == 0;
}
