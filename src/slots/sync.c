#include "slots/sync.h"

#include "slots/pipeline.h"
#include "slots/tile.h"
#include "slots/writer.h"

static const tw_sync BARRIERS = {"barriers", "sync/barriers"};
static const tw_sync COPY_GROUPS = {"groups of cp.async", "sync/copy_groups"};
static const tw_sync GATES = {"gates", "sync/gates"};

enum { MANY_WORDS = 96, EARLY_BYTES = 72 << 10, FEW_COLS = 64 };

// Many sums want more than an even share of the registers, and loading needs few.
static void trade_registers(tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  tw_sync_plan *sync = &kernel->sync;
  const bool only_engine = tw_only_engine_loads(kernel);
  const bool applies =
      kernel->features & TW_FEATURE_GROUP_TENSOR_CORES ||
      (kernel->tile.instruction && only_engine) ||
      kernel->tile.unit_sums * tw_element_bytes(kernel->sum_dtype) >= 4 * MANY_WORDS;
  if (!applies || config->planes != 8 || config->occupancy != 1) return;
  if (config->load_planes == 8) {
    sync->load_registers = 88;
    sync->multiply_registers = 168;
  } else if (config->load_planes == 4 && !tw_kernel_uses_transfer(kernel, &tw_transfer_registers)) {
    sync->load_registers = only_engine ? 40 : 72;
    sync->multiply_registers = only_engine ? 232 : 216;
    // Two sets of sums and a group's fragments take all that there is.
    if (only_engine && tw_shares_fragments(kernel))
      sync->load_registers = 24, sync->multiply_registers = 240;
  }
}

// The copy engine's first box lands over a microsecond later than a line by cp.async does.
static uint32_t early_stages(const tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  if (!tw_only_engine_loads(kernel) || !(kernel->device_features & TW_FEATURE_CP_ASYNC) ||
      kernel->tile.rounds_to_tf32 || tw_device_picks(&kernel->signature) || config->planes % 2)
    return 0;
  uint32_t bytes = 0;
  for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
    const tw_operand *operand = &kernel->operands[side];
    const uint32_t lines = operand->box_length * tw_element_bytes(operand->stage.dtype) / 16;
    if (operand->keeps_blocks ? !operand->is_fetched : config->planes * config->plane_dim % lines)
      return 0;
    bytes += operand->buffer_bytes;
  }
  // Where memory sets the pace, the engine's maps would wait behind these copies, and it would
  // idle.
  if (kernel->operands[TW_LHS].keeps_blocks) return config->stage_n > FEW_COLS;
  // Slower tiles take long enough over one stage.
  return kernel->tile.kind->reads_boxes ? TW_MIN(tw_or_one(EARLY_BYTES / bytes), config->stages)
                                        : 1;
}

static tw_status derive_kind(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  const bool uses_engine = tw_engine_loads(kernel);
  kernel->sync = (tw_sync_plan){
      .kind = tw_kernel_uses_transfer(kernel, &tw_transfer_cp_async) ? &COPY_GROUPS : &BARRIERS,
      .has_gates = uses_engine,
      .is_collective = true,
  };
  if (!kernel->pipeline->has_roles) return TW_OK;

  const tw_writer *writer = tw_writer_at(config->writer);
  const uint32_t plane_feature = tw_plane_at(config->plane)->feature;
  const bool needs_plane_barrier =
      kernel->tile.exchange_bytes || (writer->gathers && !writer->uses_engine);
  TW_REQUIRE(!needs_plane_barrier || plane_feature || config->plane_dim == 1,
             "pipeline=%s: an emulated plane's barrier is the work-group's, and the loading planes "
             "never reach the one in %s%s",
             kernel->pipeline->name, kernel->tile.exchange_bytes ? "this tile" : "writer=",
             kernel->tile.exchange_bytes ? "" : writer->name);
  const bool can_use_gates = plane_feature & TW_FEATURE_PTX && config->teams == 1 &&
                             (kernel->device_features | kernel->features) & TW_FEATURE_TMA;
  TW_REQUIRE(can_use_gates || !uses_engine, "pipeline=%s with a TMA loader needs plane=nvidia",
             kernel->pipeline->name);
  if (!can_use_gates) return TW_OK;
  kernel->sync =
      (tw_sync_plan){.kind = &GATES, .has_gates = true, .early_stages = early_stages(kernel)};
  kernel->features |= TW_FEATURE_TMA | (kernel->sync.early_stages ? TW_FEATURE_CP_ASYNC : 0);
  trade_registers(kernel);
  return TW_OK;
}

tw_status tw_derive_sync(tw_kernel *kernel, tw_error *error) {
  TW_TRY(derive_kind(kernel, error));
  TW_REQUIRE(
      kernel->own.consumers == 1 || (kernel->sync.kind == &GATES && kernel->own.persistent),
      "consumers=%u take turns at gates, so they need pipeline=specialized, persistent=on and "
      "plane=nvidia, on a device with tma",
      kernel->own.consumers);
  TW_REQUIRE(
      kernel->own.partitions_k == 1 || !kernel->pipeline->has_roles ||
          (kernel->sync.kind == &GATES && !kernel->own.persistent),
      "partitions_k=%u add up their sums where the stages lie, so beside load_planes they need "
      "persistent=off and plane=nvidia, on a device with tma",
      kernel->own.partitions_k);
  return TW_OK;
}
