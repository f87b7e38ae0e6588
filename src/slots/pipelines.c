// The pipeline slot: how many buffers each variant has, and which loaders can fill them.
#include "slots/slots.h"

static const struct {
  uint32_t fewest_stages, most_stages;
} PIPELINES[TW_PIPELINE_COUNT] = {
    [TW_PIPELINE_NAIVE] = {1, 1},       [TW_PIPELINE_SIMPLE] = {1, 1},
    [TW_PIPELINE_DOUBLE] = {2, 2},      [TW_PIPELINE_ORDERED] = {2, 2},
    [TW_PIPELINE_MULTISTAGE] = {3, 16}, [TW_PIPELINE_SPECIALIZED] = {2, 16},
};

static tw_status check_loader(const tw_config *config, const tw_operand *operand, tw_error *error) {
  const char *pipeline = tw_pipeline_name(config->pipeline);
  const char *loader = tw_loader_name(operand->config.loader);
  if (config->pipeline == TW_PIPELINE_ORDERED && operand->side == TW_LHS) {
    TW_REQUIRE(
        operand->config.loader == TW_LOADER_SYNC_FULL_ORDERED,
        "pipeline=ordered: one Lhs buffer is safe only with lhs.loader=sync-full-ordered, not %s",
        loader);
    return TW_OK;
  }
  if (operand->config.loader == TW_LOADER_DIRECT) return TW_OK;
  TW_REQUIRE(config->pipeline != TW_PIPELINE_NAIVE,
             "%s.loader=%s: pipeline=naive has no stage to load; use loader=direct", operand->name,
             loader);
  const bool is_partial = tw_loader_info_of(operand->config.loader)->is_partial;
  TW_REQUIRE(is_partial || config->stages == 1,
             "%s.loader=%s fills the whole stage, but pipeline=%s multiplies one buffer while it "
             "loads another; use a partial loader, or pipeline=simple",
             operand->name, loader, pipeline);
  TW_REQUIRE(!is_partial || config->stages > 1,
             "%s.loader=%s fills one of several buffers, but pipeline=%s has one; use a full "
             "loader, or pipeline=double",
             operand->name, loader, pipeline);
  return TW_OK;
}

// A matrix tile's sums want more than an even share of the registers, and loading needs few.
// The instruction that trades them exists only in a kernel that is retargeted.
static void trade_registers(tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  const bool only_tma = kernel->operands[TW_LHS].transfer == TW_TRANSFER_TMA &&
                        kernel->operands[TW_RHS].transfer == TW_TRANSFER_TMA;
  const bool applies = config->tile == TW_TILE_WGMMA || (config->tile == TW_TILE_MMA && only_tma);
  if (!applies || config->planes != 8 || config->occupancy != 1) return;
  if (config->load_planes == 8) {
    kernel->load_registers = 88;
    kernel->multiply_registers = 168;
  } else if (config->load_planes == 4 && !tw_kernel_uses_transfer(kernel, TW_TRANSFER_REGISTERS)) {
    kernel->load_registers = only_tma ? 40 : 72;
    kernel->multiply_registers = only_tma ? 232 : 216;
  }
}

static tw_status derive_roles(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  const bool needs_plane_barrier =
      kernel->tile.exchange_bytes || config->writer == TW_WRITER_STAGED;
  TW_REQUIRE(!needs_plane_barrier || config->plane != TW_PLANE_EMULATED || config->plane_dim == 1,
             "pipeline=specialized: an emulated plane's barrier is the work-group's, and the "
             "loading planes never reach the one in %s",
             kernel->tile.exchange_bytes ? "this tile" : "writer=staged");
  kernel->roles_use_gates = config->plane == TW_PLANE_NVIDIA && config->teams == 1 &&
                            (kernel->device_features | kernel->features) & TW_FEATURE_TMA;
  TW_REQUIRE(kernel->roles_use_gates || !tw_kernel_uses_transfer(kernel, TW_TRANSFER_TMA),
             "pipeline=specialized with a TMA loader needs plane=nvidia");
  if (!kernel->roles_use_gates) return TW_OK;
  kernel->features |= TW_FEATURE_TMA;
  trade_registers(kernel);
  return TW_OK;
}

tw_status tw_derive_pipeline(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  const char *name = tw_pipeline_name(config->pipeline);
  const uint32_t fewest = PIPELINES[config->pipeline].fewest_stages;
  const uint32_t most = PIPELINES[config->pipeline].most_stages;
  TW_REQUIRE(fewest < most || config->stages == most, "stages=%u: pipeline=%s has exactly %u",
             config->stages, name, most);
  TW_REQUIRE(config->stages >= fewest && config->stages <= most,
             "stages=%u: pipeline=%s has at least %u and at most %u", config->stages, name, fewest,
             most);
  TW_TRY(check_loader(config, &kernel->operands[TW_LHS], error));
  TW_TRY(check_loader(config, &kernel->operands[TW_RHS], error));
  const bool stages_lhs = kernel->operands[TW_LHS].transfer != TW_TRANSFER_NONE;
  const bool stages_rhs = kernel->operands[TW_RHS].transfer != TW_TRANSFER_NONE;
  TW_REQUIRE(stages_lhs || stages_rhs || config->pipeline == TW_PIPELINE_NAIVE,
             "pipeline=%s has nothing to load when both loaders are direct; use pipeline=naive",
             name);
  const bool is_specialized = config->pipeline == TW_PIPELINE_SPECIALIZED;
  TW_REQUIRE(
      is_specialized == (config->load_planes > 0),
      "load_planes=%u with pipeline=%s: a specialized pipeline needs some, and no other has any",
      config->load_planes, name);
  // Two sets of fragments take turns, so a stage needs an even number of steps. Beside dpas's
  // sums there is room for one set only.
  kernel->looks_ahead =
      kernel->tile.holds_fragments && config->tile != TW_TILE_DPAS && kernel->tile.steps % 2 == 0 &&
      stages_lhs && stages_rhs &&
      (config->pipeline == TW_PIPELINE_DOUBLE || config->pipeline == TW_PIPELINE_MULTISTAGE);
  return is_specialized ? derive_roles(kernel, error) : TW_OK;
}
