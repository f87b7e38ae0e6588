#include "slots/operand.h"

#include <math.h>

#include "slots/loader.h"
#include "slots/realign.h"
#include "slots/stage_map.h"
#include "slots/tile.h"

// More lines than this in flight would spill a unit's registers.
enum { MAX_HELD_WORDS = 128 };

static tw_status check_stage_dtype(const tw_kernel *kernel, const tw_operand *operand,
                                   tw_error *error) {
  const tw_dtype stage = operand->config.stage_dtype;
  const bool is_unchanged = stage == operand->global.dtype &&
                            (!tw_is_quantised(&operand->global) || operand->sums_take_scales);
  const bool is_narrower_float = kernel->sum_dtype != TW_I32 && stage != TW_F64 &&
                                 tw_dtype_info_of(stage)->kind == TW_KIND_FLOAT;
  const bool holds_bytes = kernel->signature.has_exact_bytes && tw_element_bytes(stage) == 4;
  TW_REQUIRE(is_unchanged || is_narrower_float || holds_bytes || stage == kernel->sum_dtype,
             "%s.stage_dtype=%s does not lead from %s to sums in %s; use one of those two, or for "
             "float sums a narrower float",
             operand->name, tw_dtype_info_of(stage)->name,
             tw_dtype_info_of(operand->global.dtype)->name,
             tw_dtype_info_of(kernel->sum_dtype)->name);
  return TW_OK;
}

static tw_status check_stage(const tw_kernel *kernel, const tw_operand *operand, tw_error *error) {
  const tw_operand_config *config = &operand->config;
  const uint32_t length = tw_slice_length(operand);
  TW_REQUIRE(tw_is_power_of_two(config->vector_size) && length % config->vector_size == 0,
             "%s.vector_size=%u is not a power of two that divides the stage's %u elements",
             operand->name, config->vector_size, length);
  if (config->tiling != TW_TILING_ORDERED) return TW_OK;
  TW_REQUIRE(operand->side == TW_LHS && !kernel->own.swap,
             "%s.tiling=ordered: only Lhs is grouped by plane, and only with swap=off",
             operand->name);
  TW_REQUIRE(
      kernel->own.partitions_n == 1,
      "lhs.tiling=ordered needs planes that split the stage along m only, not partitions_n=%u",
      kernel->own.partitions_n);
  return TW_OK;
}

// The most elements, up to `wanted`, that are contiguous and aligned wherever they lie in the
// stage.
static uint32_t widest_access(const tw_operand *operand, uint32_t wanted) {
  const tw_operand_config *config = &operand->config;
  const uint32_t sizes = tw_tile_length(operand) | config->padding | wanted;
  const uint32_t width = tw_lowest_bit(sizes);
  return config->swizzle ? TW_MIN(width, 16 / tw_element_bytes(operand->stage.dtype)) : width;
}

static uint32_t assumed_alignment(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->moved_dtype);
  const uint32_t has = operand->global.alignment;
  if (operand->realigns)
    return TW_MAX(TW_MIN(has, tw_lowest_bit(tw_element_bytes(operand->global.dtype))), 2);
  if (type->kind == TW_KIND_BLOCK) return TW_MIN(has, tw_lowest_bit(type->block_bytes));
  const tw_walk walk = tw_loader_info_of(operand->config.loader)->walk;
  if (walk == TW_WALK_BOXES) return TW_MAX_ALIGNMENT;
  const uint32_t line = operand->config.vector_size * type->block_bytes / type->block_elements;
  // The pitch of a column-major A follows m, and a kernel for each degree of that would be too
  // many.
  const bool follows_m = (operand->side == TW_LHS) != kernel->own.swap &&
                         !tw_k_is_contiguous(operand->side, operand->global.layout);
  if (follows_m && has < TW_MAX_ALIGNMENT) return tw_dtype_unit_bytes(operand->moved_dtype);
  // A CPU loads unaligned vectors as fast, so one kernel serves every alignment.
  const bool helps =
      kernel->unit_kind->needs_alignment && walk != TW_WALK_SLICES && line > 0 && has >= line;
  return helps ? line : tw_dtype_unit_bytes(operand->moved_dtype);
}

static const tw_transfer *transfer_for(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_loader_info *loader = tw_loader_info_of(operand->config.loader);
  if (loader->walk == TW_WALK_NONE) return &tw_transfer_none;
  if (loader->walk == TW_WALK_SLICES) return &tw_transfer_group_copy;
  if (loader->walk == TW_WALK_BOXES) return &tw_transfer_engine;
  const uint32_t line = operand->config.vector_size;
  const uint32_t bytes = line * tw_element_bytes(operand->stage.dtype);
  // A tile that reads the stage by itself cannot round what a plain copy has left there.
  const bool must_round = kernel->tile.rounds_to_tf32 && kernel->tile.kind->reads_boxes;
  // Only a plane's matrix instruction has so few reads that they can take a complex product's
  // signs.
  const bool must_negate = operand->global.form == TW_EXPANDED &&
                           !(kernel->tile.instruction && kernel->tile.kind->works_in_steps);
  if (loader->is_async && !must_round && !must_negate &&
      kernel->device_features & TW_FEATURE_CP_ASYNC && bytes >= 4 &&
      (operand->alignment >= bytes || operand->realigns) && operand->piece == line)
    return &tw_transfer_cp_async;
  const bool fits =
      kernel->unit_kind->holds_lines && operand->tasks * tw_ceil_div(bytes, 4) <= MAX_HELD_WORDS;
  return fits ? &tw_transfer_registers : &tw_transfer_copy;
}

static void plan_reads(const tw_kernel *kernel, tw_operand *operand) {
  const tw_tile *tile = kernel->tile.kind;
  const tw_reads *reads = &operand->reads;
  if (!operand->transfer->has_stage) {
    operand->read = operand->config.vector_size;
    return;
  }
  if (operand->keeps_blocks) {
    operand->read = reads->run_is_along_k ? reads->run : 1;
    return;
  }
  const uint32_t bytes = tw_element_bytes(operand->stage.dtype);
  const bool along_k = tw_stage_runs_along_k(operand);
  operand->read = along_k == reads->run_is_along_k ? widest_access(operand, reads->run) : 1;
  if (along_k && tile->steps_share_reads)
    operand->read = widest_access(operand, kernel->own.tile_k | 16 / bytes);
  operand->reads_quarters = tile->reads_quarters && !kernel->own.emulate && bytes <= 4 &&
                            (along_k || bytes == 2) &&
                            widest_access(operand, 16 / bytes) == 16 / bytes;
}

static void shape_stage(const tw_kernel *kernel, tw_operand *operand) {
  const tw_config *config = &kernel->own;
  const uint32_t deep_tiles = config->stage_k / config->tile_k;
  const bool is_lhs = operand->side == TW_LHS;
  operand->moved_dtype = operand->global.dtype;
  operand->stage_depth = config->stage_k;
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

static uint32_t swizzle_length(const tw_operand *operand) {
  return (16U << operand->config.swizzle) / tw_element_bytes(operand->stage.dtype);
}

// Makes the stage's tiles as long as its swizzle, if a partition is a whole number of those.
static void cut_into_boxes(tw_operand *operand) {
  tw_stage_memory_config *stage = &operand->stage;
  const bool col_major = stage->matrix_layout == TW_COL_MAJOR;
  uint32_t *length =
      col_major ? &stage->elements_per_tile_along_row : &stage->elements_per_tile_along_col;
  uint32_t *tiles =
      col_major ? &stage->tiles_per_partition_along_row : &stage->tiles_per_partition_along_col;
  if (*length * *tiles % swizzle_length(operand) != 0) return;
  *tiles = *length * *tiles / swizzle_length(operand);
  *length = swizzle_length(operand);
}

static tw_status check_boxes(const tw_tile *tile, const tw_operand *operand, tw_error *error) {
  const tw_operand_config *config = &operand->config;
  const tw_loader_info *loader = tw_loader_info_of(config->loader);
  TW_REQUIRE(loader->walk != TW_WALK_NONE, "%s.loader=%s: tile=%s reads local memory only",
             operand->name, loader->name, tile->name);
  TW_REQUIRE(config->swizzle != TW_SWIZZLE_NONE && config->padding == 0,
             "tile=%s needs %s.swizzle of 32, 64 or 128, and no padding", tile->name,
             operand->name);
  const bool along_k = tw_stage_runs_along_k(operand);
  TW_REQUIRE(
      along_k || operand->is_fetched || !tw_tile_needs_k_contiguous(tile, config->stage_dtype),
      "%s.stage_layout: tile=%s cannot transpose %s; let a sync loader lay the stage along k",
      operand->name, tile->name, tw_dtype_info_of(config->stage_dtype)->name);
  const uint32_t box = swizzle_length(operand);
  const uint32_t slice = tw_elements_per_stage_along_contiguous_dim(&operand->stage);
  const uint32_t extent =
      along_k ? slice : tw_elements_per_tile_along_contiguous_dim(&operand->stage);
  TW_REQUIRE(extent % box == 0,
             "%s.swizzle=%u: tile=%s reads slices of %u elements, which do not divide %u",
             operand->name, 16U << config->swizzle, tile->name, box, extent);
  TW_REQUIRE(config->tiling != TW_TILING_STRIDED || slice == box,
             "%s.tiling=strided: tile=%s reads slices of %u elements, not %u; use tiling=tma",
             operand->name, tile->name, box, slice);
  TW_REQUIRE(!operand->keeps_blocks,
             "%s.loader=%s leaves %s packed, which tile=%s cannot read; use a sync loader",
             operand->name, loader->name, tw_dtype_info_of(operand->global.dtype)->name,
             tile->name);
  return TW_OK;
}

static tw_status shape_stage_of_blocks(const tw_kernel *kernel, tw_operand *operand,
                                       tw_error *error) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->global.dtype);
  const tw_operand_config *config = &operand->config;
  const bool has_whole_blocks = kernel->own.stage_k % type->block_elements == 0 ||
                                (operand->lasts_round && !kernel->scaling.in_groups);
  TW_REQUIRE(
      config->tiling == TW_TILING_STRIDED && !config->swizzle &&
          config->stage_layout == operand->global.layout && has_whole_blocks,
      "%s.loader=%s leaves %s packed, so it needs tiling=strided, no swizzle, the layout of global "
      "memory, and a stage_k of whole blocks of %u",
      operand->name, tw_loader_info_of(config->loader)->name, type->name, type->block_elements);
  operand->stage_depth = tw_or_one(kernel->own.stage_k / type->block_elements) * type->block_bytes;
  uint32_t bytes = operand->stage_depth;
  // With a power of two of lines to a slice, each unit keeps its place in them.
  if (operand->realigns) bytes = 1U << (uint32_t)ceil(log2(bytes + TW_GREATEST_SKEW));
  tw_stage_memory_config *stage = &operand->stage;
  if (operand->lasts_round) stage->num_stages = 2;
  const bool is_lhs = operand->side == TW_LHS;
  *(is_lhs ? &stage->elements_per_tile_along_col : &stage->elements_per_tile_along_row) = bytes;
  *(is_lhs ? &stage->tiles_per_partition_along_col : &stage->tiles_per_partition_along_row) = 1;
  operand->moved_dtype = stage->dtype = TW_U8;
  return TW_OK;
}

static tw_status derive_stage(const tw_kernel *kernel, tw_operand *operand, tw_error *error) {
  const tw_tile *tile = kernel->tile.kind;
  const tw_operand_config *config = &operand->config;
  operand->keeps_blocks = tw_keeps_blocks(&operand->global, operand->side, config);
  shape_stage(kernel, operand);
  const bool needs_boxes = tile->reads_boxes && !(operand->is_fetched && operand->keeps_blocks);
  if (needs_boxes) TW_TRY(check_boxes(tile, operand, error));
  // The copy engine is slow with boxes as narrow as one matrix instruction.
  const bool has_narrow_boxes =
      tw_tile_is_matrix(tile) && tw_walk_of(config) == TW_WALK_BOXES && config->swizzle &&
      swizzle_length(operand) > tw_elements_per_tile_along_contiguous_dim(&operand->stage);
  if (needs_boxes || has_narrow_boxes) cut_into_boxes(operand);
  TW_TRY(check_stage_dtype(kernel, operand, error));
  if (operand->keeps_blocks) TW_TRY(shape_stage_of_blocks(kernel, operand, error));
  operand->box_length = tw_tile_length(operand);
  if (operand->keeps_blocks && tw_walk_of(config) == TW_WALK_BOXES) {
    operand->skew = tw_greatest_skew(operand->box_length);
    operand->box_length += config->padding;
  }
  operand->box_word = operand->keeps_blocks ? tw_block_word_bytes(operand->global.dtype) : 1;
  return check_stage(kernel, operand, error);
}

tw_status tw_derive_operand(tw_kernel *kernel, tw_side side, tw_error *error) {
  tw_operand *operand = &kernel->operands[side];
  const tw_operand_config *config = &operand->config;
  TW_TRY(derive_stage(kernel, operand, error));
  TW_TRY(tw_loader_validate_with_problem(operand, error));
  TW_TRY(tw_loader_validate_with_config(kernel, operand, error));

  operand->alignment = assumed_alignment(kernel, operand);
  operand->tasks = tw_task_count(kernel, operand);
  operand->piece = config->stage_layout == operand->global.layout
                       ? widest_access(operand, config->vector_size)
                       : 1;
  operand->transfer = transfer_for(kernel, operand);
  kernel->features |= operand->transfer->feature;
  plan_reads(kernel, operand);
  if (!operand->transfer->has_stage) return TW_OK;

  const uint64_t slices = tw_elements_per_stage(&operand->stage) / tw_tile_length(operand);
  const uint64_t bytes =
      slices * (tw_tile_length(operand) + config->padding) * tw_element_bytes(operand->stage.dtype);
  TW_REQUIRE(bytes <= 16U << 20, "the stage of %s takes %llu bytes, more than 16 MiB",
             operand->name, (unsigned long long)bytes);
  operand->buffer_bytes =
      (uint32_t)tw_round_up(bytes, 128U << config->swizzle) * (kernel->tile.splits_to_tf32 ? 2 : 1);
  return TW_OK;
}
