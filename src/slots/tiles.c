// The tile slot: what each variant asks of the stages, and what it gives the writer.
#include "base/numbers.h"
#include "slots/slots.h"

enum { MAX_UNIT_SUMS = 256, MAX_UNROLLED_MULTIPLIES = 16384, WGMMA_ROWS = 64 };

static bool is_vector_width(uint32_t width) { return tw_is_power_of_two(width) && width <= 16; }
static uint32_t widest_vector_in(uint32_t count) { return TW_MIN(count & -count, 16U); }

static bool stage_runs_along_k(const tw_operand *operand) {
  return tw_k_is_contiguous(operand->side, operand->config.stage_layout);
}

// Where a lane's reads start is a multiple of `outer` across k, and of `depth` along it.
static void read_runs(tw_operand *operand, uint32_t run, bool along_k, uint32_t outer,
                      uint32_t depth) {
  operand->run = run;
  operand->run_is_along_k = along_k;
  operand->granule = stage_runs_along_k(operand) ? depth : outer;
}

static tw_status derive_deep(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  const tw_operand *rhs = &kernel->operands[TW_RHS];
  // The run is the Rhs line, so that a config can follow the width of a CPU's registers.
  tile->sum_run = widest_vector_in(config->tile_n);
  if (rhs->config.vector_size > 1) tile->sum_run = TW_MIN(tile->sum_run, rhs->config.vector_size);
  tile->patch_runs = config->tile_m * config->tile_n / tile->sum_run;
  TW_REQUIRE(
      tile->patch_runs <= 128,
      "tile=register: a %u x %u tile is %u vectors of sums, more than 128; use a smaller one",
      config->tile_m, config->tile_n, tile->patch_runs);
  tile->steps = 1;
  tile->minds_edges = true;
  read_runs(&kernel->operands[TW_LHS], 1, false, config->tile_m, 1);
  read_runs(&kernel->operands[TW_RHS], tile->sum_run, false, tile->sum_run, 1);
  return TW_OK;
}

static tw_status derive_register(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  TW_REQUIRE(config->lanes_m * config->lanes_n == config->plane_dim,
             "tile=register: %u x %u lanes are not a plane of %u", kernel->config.lanes_m,
             kernel->config.lanes_n, config->plane_dim);
  if (config->plane_dim == 1) return derive_deep(kernel, error);
  const uint32_t rows = config->tile_m / config->lanes_m;
  const uint32_t cols = config->tile_n / config->lanes_n;
  TW_REQUIRE(
      rows * config->lanes_m == config->tile_m && cols * config->lanes_n == config->tile_n &&
          is_vector_width(rows) && is_vector_width(cols),
      "tile=register: %u x %u lanes cannot share a %u x %u tile; each takes 1, 2, 4, 8 or 16 "
      "rows and columns",
      kernel->config.lanes_m, kernel->config.lanes_n, kernel->config.tile_m, kernel->config.tile_n);
  tile->steps = config->stage_k;
  tile->sum_run = cols;
  tile->patch_runs = rows;
  tile->holds_fragments = true;
  tile->fragment_bytes =
      (tile->partition_m / config->lanes_m + tile->partition_n / config->lanes_n) *
      tw_element_bytes(kernel->sum_dtype);
  read_runs(&kernel->operands[TW_LHS], rows, false, rows, config->stage_k);
  read_runs(&kernel->operands[TW_RHS], cols, false, cols, config->stage_k);
  return TW_OK;
}

static tw_status derive_vecmat(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  TW_REQUIRE(config->lanes_m == 1 && config->plane_dim % config->lanes_n == 0,
             "tile=vecmat: every lane holds all of the few rows, and the lanes across them must "
             "divide the plane of %u; %u x %u lanes do not",
             config->plane_dim, kernel->config.lanes_m, kernel->config.lanes_n);
  const uint32_t lanes_k = config->plane_dim / config->lanes_n;
  const uint32_t cols = config->tile_n / config->lanes_n;
  const uint32_t depth = config->tile_k / lanes_k;
  TW_REQUIRE(cols * config->lanes_n == config->tile_n && is_vector_width(cols),
             "tile=vecmat: %u lanes cannot share %u columns; each takes 1, 2, 4, 8 or 16",
             config->lanes_n, config->tile_n);
  TW_REQUIRE(depth * lanes_k == config->tile_k && tw_is_power_of_two(depth) && depth <= 64,
             "tile=vecmat: %u lanes cannot share tile_k=%u; each takes a power of two up to 64",
             lanes_k, config->tile_k);
  tw_operand *rhs = &kernel->operands[TW_RHS];
  const bool along_k = stage_runs_along_k(rhs);
  const uint32_t run = widest_vector_in(depth);
  tile->steps = config->stage_k / config->tile_k;
  tile->sum_run = cols;
  tile->unit_sums = tile->partition_m * tile->partition_n / config->lanes_n;
  tile->patch_runs = config->tile_m;
  tile->fragment_bytes = (tile->partition_m + tile->partition_n / config->lanes_n) * depth *
                         tw_element_bytes(kernel->sum_dtype);
  const bool sums_in_registers = config->plane == TW_PLANE_NVIDIA || lanes_k == 1 ||
                                 (config->plane == TW_PLANE_SUB_GROUP && config->lanes_n == 1);
  if (!sums_in_registers) {
    tile->exchange_bytes =
        config->planes * config->plane_dim * tile->unit_sums * tw_element_bytes(kernel->sum_dtype);
  }
  read_runs(&kernel->operands[TW_LHS], run, true, config->tile_m, depth);
  read_runs(rhs, along_k ? run : cols, along_k, cols, depth);
  return TW_OK;
}

// What every matrix instruction asks of the types, and what it makes of f32 and fp8.
static tw_status derive_matrix_types(tw_kernel *kernel, uint32_t dtypes, tw_error *error) {
  const char *name = tw_tile_name(kernel->own.tile);
  const tw_dtype lhs = kernel->operands[TW_LHS].config.stage_dtype;
  const tw_dtype rhs = kernel->operands[TW_RHS].config.stage_dtype;
  const bool is_fp8 = (lhs == TW_E4M3 || lhs == TW_E5M2) && (rhs == TW_E4M3 || rhs == TW_E5M2);
  TW_REQUIRE(lhs == rhs || is_fp8, "tile=%s: the stages must hold one type, not %s and %s", name,
             tw_dtype_info_of(lhs)->name, tw_dtype_info_of(rhs)->name);
  const tw_dtype sums = lhs == TW_I8 ? TW_I32 : lhs == TW_F64 ? TW_F64 : TW_F32;
  TW_REQUIRE(dtypes >> lhs & 1 && sums == kernel->sum_dtype,
             "tile=%s has no instruction that multiplies %s into %s; use tile=register", name,
             tw_dtype_info_of(lhs)->name, tw_dtype_info_of(kernel->sum_dtype)->name);
  const tw_precision precision = kernel->signature.precision;
  TW_REQUIRE(lhs != TW_F32 || precision != TW_PRECISION_FULL,
             "tile=%s multiplies f32 in fewer bits; ask for the precision tf32 or tf32x3, or use "
             "tile=register",
             name);
  kernel->tile.rounds_to_tf32 = lhs == TW_F32 && precision == TW_PRECISION_TF32;
  kernel->tile.splits_to_tf32 = lhs == TW_F32 && precision == TW_PRECISION_TF32X3;
  kernel->tile.promotes_sums = is_fp8 || kernel->tile.splits_to_tf32;
  return TW_OK;
}

static uint32_t box_length(const tw_operand *operand) {
  return (16U << operand->config.swizzle) / tw_element_bytes(operand->config.stage_dtype);
}

// Makes the stage's tiles as long as its swizzle, if a partition is a whole number of those.
static void cut_into_boxes(tw_operand *operand) {
  tw_stage_memory_config *stage = &operand->stage;
  const bool col_major = stage->matrix_layout == TW_COL_MAJOR;
  uint32_t *length =
      col_major ? &stage->elements_per_tile_along_row : &stage->elements_per_tile_along_col;
  uint32_t *tiles =
      col_major ? &stage->tiles_per_partition_along_row : &stage->tiles_per_partition_along_col;
  if (*length * *tiles % box_length(operand) != 0) return;
  *tiles = *length * *tiles / box_length(operand);
  *length = box_length(operand);
}

static tw_status derive_matrix(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  const char *name = tw_tile_name(config->tile);
  const tw_instruction *instruction =
      tw_instruction_for(config->tile, config->plane_dim, kernel->device_features);
  TW_REQUIRE(instruction, "tile=%s has no form for planes of %u units", name, config->plane_dim);
  TW_TRY(derive_matrix_types(kernel, instruction->dtypes, error));
  const tw_dtype dtype = kernel->operands[TW_LHS].config.stage_dtype;
  const uint32_t bytes = tw_element_bytes(dtype);
  const uint32_t depth = tw_instruction_depth(instruction, dtype);
  TW_REQUIRE(config->tile_m == instruction->m && config->tile_n == instruction->n &&
                 config->tile_k == depth,
             "tile=%s is %u x %u x %u for %s, not %u x %u x %u", name, instruction->m,
             instruction->n, depth, tw_dtype_info_of(dtype)->name, config->tile_m, config->tile_n,
             config->tile_k);
  tile->instruction = (uint32_t)(instruction - tw_instruction_at(0));
  tile->steps = config->stage_k / depth;
  tile->sum_run = instruction->sum_run;
  tile->patch_runs = instruction->m * instruction->n / config->plane_dim / tile->sum_run;
  tile->holds_fragments = true;
  const uint32_t held_depth = depth * instruction->copies;
  tile->fragment_bytes = (tile->partition_m + tile->partition_n) * held_depth * bytes /
                         config->plane_dim * (tile->splits_to_tf32 ? 2 : 1);
  if (config->emulate)
    tile->exchange_bytes = config->planes * (instruction->m + instruction->n) * held_depth *
                           tw_element_bytes(kernel->sum_dtype);
  else
    kernel->features |= tw_instruction_features(instruction, dtype);
  for (int side = 0; side < 2; side++) {
    const uint32_t run = TW_MAX(instruction->word_bytes[side] / bytes, 1);
    tw_operand *operand = &kernel->operands[side];
    read_runs(operand, run, true, 1, run);
    // The copy engine is slow with boxes as narrow as one tile.
    if (tw_loader_info_of(operand->config.loader)->walk == TW_WALK_BOXES &&
        operand->config.swizzle &&
        box_length(operand) > tw_elements_per_tile_along_contiguous_dim(&operand->stage))
      cut_into_boxes(operand);
  }
  return TW_OK;
}

// wgmma reads boxes whose slices are as long as the swizzle, so those are the stage's tiles.
static tw_status shape_wgmma_stage(tw_operand *operand, tw_error *error) {
  const uint32_t bytes = tw_element_bytes(operand->config.stage_dtype);
  TW_REQUIRE(operand->config.loader != TW_LOADER_DIRECT,
             "%s.loader=direct: tile=wgmma reads local memory only", operand->name);
  TW_REQUIRE(operand->config.swizzle != TW_SWIZZLE_NONE && operand->config.padding == 0,
             "tile=wgmma needs %s.swizzle of 32, 64 or 128, and no padding", operand->name);
  TW_REQUIRE(bytes == 2 || stage_runs_along_k(operand),
             "%s.stage_layout: tile=wgmma transposes only 16-bit types; let a sync loader lay the "
             "stage along k",
             operand->name);
  const tw_stage_memory_config *stage = &operand->stage;
  const uint32_t box = box_length(operand);
  const uint32_t extent = stage_runs_along_k(operand)
                              ? tw_elements_per_stage_along_contiguous_dim(stage)
                              : tw_elements_per_tile_along_contiguous_dim(stage);
  TW_REQUIRE(extent % box == 0,
             "%s.swizzle=%u: tile=wgmma reads slices of %u elements, which do not divide %u",
             operand->name, box * bytes, box, extent);
  cut_into_boxes(operand);
  TW_REQUIRE(operand->config.tiling != TW_TILING_STRIDED ||
                 tw_elements_per_stage_along_contiguous_dim(stage) == box,
             "%s.tiling=strided: tile=wgmma reads slices of %u elements, not %u; use tiling=tma",
             operand->name, box, tw_elements_per_stage_along_contiguous_dim(stage));
  read_runs(operand, 1, true, 1, 1);
  return TW_OK;
}

static tw_status derive_wgmma(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  const uint32_t dtypes = tw_instruction_for(TW_TILE_MMA, 0, 0)->dtypes & ~(1U << TW_F64);
  TW_TRY(derive_matrix_types(kernel, dtypes, error));
  const uint32_t depth = 32 / tw_element_bytes(kernel->operands[TW_LHS].config.stage_dtype);
  TW_REQUIRE(config->tile_m == WGMMA_ROWS && config->tile_k == depth && config->tile_n <= 256 &&
                 (config->tile_n == 8 || config->tile_n % 16 == 0),
             "tile=wgmma is 64 by 8 or a multiple of 16 up to 256, and %u deep, not %u x %u x %u",
             depth, config->tile_m, config->tile_n, config->tile_k);
  TW_REQUIRE(!config->emulate && config->teams == 1, "tile=wgmma has no emulation, and no teams");
  kernel->features |= TW_FEATURE_WGMMA;
  tile->steps = 1;
  tile->sum_run = 2;
  tile->patch_m = 16;
  tile->patch_n = 8;
  tile->patch_runs = 2;
  tile->is_async = !tile->promotes_sums;
  tile->fragment_bytes = tile->promotes_sums ? config->tile_n * 2 : 0;
  TW_TRY(shape_wgmma_stage(&kernel->operands[TW_LHS], error));
  return shape_wgmma_stage(&kernel->operands[TW_RHS], error);
}

static const struct {
  tw_status (*derive)(tw_kernel *kernel, tw_error *error);
  uint32_t partition_planes;
  bool has_lanes;  // else the instruction fixes which lane holds what
} TILES[TW_TILE_COUNT] = {
    [TW_TILE_REGISTER] = {derive_register, 1, true},
    [TW_TILE_VECMAT] = {derive_vecmat, 1, true},
    [TW_TILE_MMA] = {derive_matrix, 1, false},
    [TW_TILE_WGMMA] = {derive_wgmma, 4, false},
    [TW_TILE_MFMA] = {derive_matrix, 1, false},
    [TW_TILE_WMMA] = {derive_matrix, 1, false},
    [TW_TILE_DPAS] = {derive_matrix, 1, false},
    [TW_TILE_WMMA_RDNA4] = {derive_matrix, 1, false},
};

static void shape_stage(tw_kernel *kernel, tw_side side) {
  const tw_config *config = &kernel->own;
  tw_operand *operand = &kernel->operands[side];
  const uint32_t deep_tiles = config->stage_k / config->tile_k;
  const bool is_lhs = side == TW_LHS;
  operand->stage = (tw_stage_memory_config){
      .num_planes = config->planes,
      .elements_per_tile_along_row = is_lhs ? config->tile_m : config->tile_k,
      .elements_per_tile_along_col = is_lhs ? config->tile_k : config->tile_n,
      .tiles_per_partition_along_row =
          is_lhs ? kernel->tile.partition_m / config->tile_m : deep_tiles,
      .tiles_per_partition_along_col =
          is_lhs ? deep_tiles : kernel->tile.partition_n / config->tile_n,
      .partitions_per_stage_along_row = is_lhs ? config->partitions_m : 1,
      .partitions_per_stage_along_col = is_lhs ? 1 : config->partitions_n,
      .vector_size = operand->config.vector_size,
      .matrix_layout = operand->config.stage_layout,
      .swizzle = operand->config.swizzle,
      .num_stages = tw_loader_info_of(operand->config.loader)->is_partial ? config->stages : 1,
      .dtype = operand->config.stage_dtype,
  };
}

static tw_status derive_partitions(tw_kernel *kernel, tw_error *error) {
  const tw_config *given = &kernel->config;
  const uint32_t each = TILES[given->tile].partition_planes;
  TW_REQUIRE(given->partitions_m * given->partitions_n * each == given->planes,
             "planes=%u: %u x %u partitions of tile=%s take %u planes, %u each", given->planes,
             given->partitions_m, given->partitions_n, tw_tile_name(given->tile),
             given->partitions_m * given->partitions_n * each, each);
  TW_REQUIRE(given->stage_m % (given->partitions_m * given->tile_m) == 0,
             "stage_m=%u is not whole tiles of %u for each of %u partitions", given->stage_m,
             given->tile_m, given->partitions_m);
  TW_REQUIRE(given->stage_n % (given->partitions_n * given->tile_n) == 0,
             "stage_n=%u is not whole tiles of %u for each of %u partitions", given->stage_n,
             given->tile_n, given->partitions_n);
  TW_REQUIRE(given->stage_k % given->tile_k == 0, "stage_k=%u is not whole tiles of %u",
             given->stage_k, given->tile_k);
  const tw_config *own = &kernel->own;
  kernel->tile = (tw_tile_plan){
      .partition_m = own->stage_m / own->partitions_m,
      .partition_n = own->stage_n / own->partitions_n,
      .partition_planes = each,
      .unit_sums = own->stage_m * own->stage_n / (own->planes * own->plane_dim),
      .patch_m = own->tile_m,
      .patch_n = own->tile_n,
  };
  return TW_OK;
}

tw_status tw_derive_tile(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  TW_TRY(derive_partitions(kernel, error));
  shape_stage(kernel, TW_LHS);
  shape_stage(kernel, TW_RHS);
  if (TILES[config->tile].has_lanes) {
    TW_REQUIRE(!config->emulate, "emulate=on: tile=%s is portable code already",
               tw_tile_name(config->tile));
  } else {
    TW_REQUIRE(config->lanes_m == 1 && config->lanes_n == 1,
               "tile=%s fixes which lane holds what; leave lanes_m and lanes_n at 1",
               tw_tile_name(config->tile));
  }
  TW_TRY(TILES[config->tile].derive(kernel, error));
  if (tile->minds_edges) return TW_OK;
  TW_REQUIRE(tile->unit_sums <= MAX_UNIT_SUMS,
             "a stage of %u x %u gives each unit %u sums, more than %d; use more planes or a "
             "smaller stage",
             kernel->config.stage_m, kernel->config.stage_n, tile->unit_sums, MAX_UNIT_SUMS);
  const uint32_t depth = config->tile == TW_TILE_VECMAT
                             ? config->stage_k * config->lanes_n / config->plane_dim
                         : config->tile == TW_TILE_WGMMA ? 1
                                                         : tile->steps;
  TW_REQUIRE(depth * tile->unit_sums <= MAX_UNROLLED_MULTIPLIES,
             "stage_k=%u unrolls into %u multiplies, more than %d; use a shallower stage",
             config->stage_k, depth * tile->unit_sums, MAX_UNROLLED_MULTIPLIES);
  return TW_OK;
}
