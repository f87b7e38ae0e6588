// Lays out one operand's stage, and picks the transfer that fills it.
#include "base/numbers.h"
#include "slots/slots.h"
#include "slots/stage_map.h"

// More lines than this in flight would spill a unit's registers.
enum { MAX_HELD_WORDS = 128 };

static tw_status check_stage_dtype(const tw_kernel *kernel, const tw_operand *operand,
                                   tw_error *error) {
  const tw_dtype stage = operand->config.stage_dtype;
  const bool is_unchanged = stage == operand->global.dtype && !tw_is_quantised(&operand->global);
  const bool is_narrower_float = kernel->sum_dtype != TW_I32 && stage != TW_F64 &&
                                 tw_dtype_info_of(stage)->kind == TW_KIND_FLOAT;
  TW_REQUIRE(is_unchanged || is_narrower_float || stage == kernel->sum_dtype,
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
  const uint32_t width = sizes & -sizes;
  return config->swizzle ? TW_MIN(width, 16 / tw_element_bytes(config->stage_dtype)) : width;
}

static uint32_t assumed_alignment(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->global.dtype);
  const uint32_t has = operand->global.alignment;
  if (type->kind == TW_KIND_BLOCK) return TW_MIN(has, type->block_bytes & -type->block_bytes);
  const tw_walk walk = tw_loader_info_of(operand->config.loader)->walk;
  if (walk == TW_WALK_BOXES) return TW_MAX_ALIGNMENT;
  const uint32_t line = operand->config.vector_size * type->block_bytes / type->block_elements;
  // The pitch of a column-major A follows m, and a kernel for each degree of that would be too
  // many.
  const bool follows_m = (operand->side == TW_LHS) != kernel->own.swap &&
                         !tw_k_is_contiguous(operand->side, operand->global.layout);
  if (follows_m && has < TW_MAX_ALIGNMENT) return tw_dtype_unit_bytes(operand->global.dtype);
  // A CPU loads unaligned vectors as fast, so one kernel serves every alignment.
  const bool helps = kernel->own.plane_dim > 1 && walk != TW_WALK_SLICES && line > 0 && has >= line;
  return helps ? line : tw_dtype_unit_bytes(operand->global.dtype);
}

static tw_transfer transfer_for(const tw_kernel *kernel, const tw_operand *operand) {
  const tw_loader_info *loader = tw_loader_info_of(operand->config.loader);
  if (loader->walk == TW_WALK_NONE) return TW_TRANSFER_NONE;
  if (loader->walk == TW_WALK_SLICES) return TW_TRANSFER_GROUP_COPY;
  if (loader->walk == TW_WALK_BOXES) return TW_TRANSFER_TMA;
  const uint32_t line = operand->config.vector_size;
  const uint32_t bytes = line * tw_element_bytes(operand->config.stage_dtype);
  if (loader->is_async && kernel->device_features & TW_FEATURE_CP_ASYNC && bytes >= 4 &&
      operand->alignment >= bytes && operand->piece == line)
    return TW_TRANSFER_CP_ASYNC;
  const bool fits =
      kernel->own.plane_dim > 1 && operand->tasks * tw_ceil_div(bytes, 4) <= MAX_HELD_WORDS;
  return fits ? TW_TRANSFER_REGISTERS : TW_TRANSFER_COPY;
}

static void plan_reads(const tw_kernel *kernel, tw_operand *operand) {
  const tw_config *config = &kernel->own;
  if (operand->transfer == TW_TRANSFER_NONE) {
    operand->read = operand->config.vector_size;
    return;
  }
  if (operand->packed_dtype) {
    operand->read = operand->run_is_along_k ? operand->run : 1;
    return;
  }
  const uint32_t bytes = tw_element_bytes(operand->config.stage_dtype);
  const bool along_k = tw_k_is_contiguous(operand->side, operand->config.stage_layout);
  operand->read = along_k == operand->run_is_along_k ? widest_access(operand, operand->run) : 1;
  // Steps that follow each other share a read, as far as a tile is deep.
  if (along_k && config->tile == TW_TILE_REGISTER && config->plane_dim > 1)
    operand->read = widest_access(operand, config->tile_k | 16 / bytes);
  operand->uses_ldmatrix = config->tile == TW_TILE_MMA && !config->emulate && bytes <= 4 &&
                           (along_k || bytes == 2) &&
                           widest_access(operand, 16 / bytes) == 16 / bytes;
}

static tw_status keep_blocks_packed(const tw_kernel *kernel, tw_operand *operand, tw_error *error) {
  const tw_dtype_info *type = tw_dtype_info_of(operand->global.dtype);
  tw_operand_config *config = &operand->config;
  const char *loader = tw_loader_name(config->loader);
  TW_REQUIRE(kernel->own.tile != TW_TILE_WGMMA,
             "%s.loader=%s leaves %s packed, which tile=wgmma cannot read; use a sync loader",
             operand->name, loader, type->name);
  TW_REQUIRE(
      config->tiling == TW_TILING_STRIDED && !config->swizzle &&
          config->stage_layout == operand->global.layout &&
          kernel->own.stage_k % type->block_elements == 0,
      "%s.loader=%s leaves %s packed, so it needs tiling=strided, no swizzle, the layout of global "
      "memory, and a stage_k of whole blocks of %u",
      operand->name, loader, type->name, type->block_elements);
  const uint32_t bytes = kernel->own.stage_k / type->block_elements * type->block_bytes;
  tw_stage_memory_config *stage = &operand->stage;
  const bool is_lhs = operand->side == TW_LHS;
  *(is_lhs ? &stage->elements_per_tile_along_col : &stage->elements_per_tile_along_row) = bytes;
  *(is_lhs ? &stage->tiles_per_partition_along_col : &stage->tiles_per_partition_along_row) = 1;
  operand->packed_dtype = operand->global.dtype;
  config->stage_dtype = stage->dtype = operand->global.dtype = TW_U8;
  return TW_OK;
}

tw_status tw_derive_operand(tw_kernel *kernel, tw_side side, tw_error *error) {
  tw_operand *operand = &kernel->operands[side];
  const tw_operand_config *config = &operand->config;
  TW_TRY(check_stage_dtype(kernel, operand, error));
  operand->tile_dtype = config->stage_dtype;
  if (tw_stays_packed(&operand->global, config->loader))
    TW_TRY(keep_blocks_packed(kernel, operand, error));
  TW_TRY(check_stage(kernel, operand, error));
  operand->box_length = tw_tile_length(operand);
  operand->box_grain = operand->packed_dtype ? tw_block_grain(operand->packed_dtype) : 1;
  TW_TRY(tw_loader_validate_with_problem(operand, error));
  TW_TRY(tw_loader_validate_with_config(kernel, operand, error));

  operand->alignment = assumed_alignment(kernel, operand);
  operand->tasks = tw_task_count(kernel, operand);
  operand->piece = config->stage_layout == operand->global.layout
                       ? widest_access(operand, config->vector_size)
                       : 1;
  operand->transfer = transfer_for(kernel, operand);
  plan_reads(kernel, operand);
  if (operand->transfer == TW_TRANSFER_NONE) return TW_OK;
  if (operand->transfer == TW_TRANSFER_CP_ASYNC) kernel->features |= TW_FEATURE_CP_ASYNC;
  if (operand->transfer == TW_TRANSFER_TMA) kernel->features |= TW_FEATURE_TMA;

  const uint64_t slices = tw_elements_per_stage(&operand->stage) / tw_tile_length(operand);
  const uint64_t bytes =
      slices * (tw_tile_length(operand) + config->padding) * tw_element_bytes(config->stage_dtype);
  TW_REQUIRE(bytes <= 16U << 20, "the stage of %s takes %llu bytes, more than 16 MiB",
             operand->name, (unsigned long long)bytes);
  operand->buffer_bytes =
      (uint32_t)tw_round_up(bytes, 128U << config->swizzle) * (kernel->tile.splits_to_tf32 ? 2 : 1);
  return TW_OK;
}

const char *tw_transfer_name(tw_transfer transfer) {
  static const char *const NAMES[] = {
      [TW_TRANSFER_NONE] = "none",         [TW_TRANSFER_REGISTERS] = "registers",
      [TW_TRANSFER_COPY] = "copy",         [TW_TRANSFER_GROUP_COPY] = "async_work_group_copy",
      [TW_TRANSFER_CP_ASYNC] = "cp.async", [TW_TRANSFER_TMA] = "TMA",
  };
  return NAMES[transfer];
}
