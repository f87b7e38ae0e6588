#include "slots/pipeline.h"

#include "slots/loader.h"
#include "slots/tile.h"

#define ROW(name, NAME) &tw_pipeline_##name,
static const tw_pipeline *const PIPELINES[] = {TW_PIPELINE_ROWS(ROW)};

const tw_pipeline *tw_pipeline_at(uint32_t row) {
  return row < TW_COUNT(PIPELINES) ? PIPELINES[row] : NULL;
}

uint32_t tw_pipeline_row_for(tw_pipeline wanted, uint32_t stages) {
  for (uint32_t row = 0; row < TW_COUNT(PIPELINES); row++) {
    const tw_pipeline *pipeline = PIPELINES[row];
    if (pipeline->reads_in_place == wanted.reads_in_place &&
        pipeline->has_roles == wanted.has_roles && pipeline->orders_lhs == wanted.orders_lhs &&
        stages >= pipeline->fewest_stages && stages <= pipeline->most_stages)
      return row;
  }
  return 0;
}

static tw_status check_loader(const tw_kernel *kernel, const tw_operand *operand, tw_error *error) {
  const tw_pipeline *pipeline = kernel->pipeline;
  const tw_loader_info *loader = tw_loader_info_of(operand->config.loader);
  if (pipeline->orders_lhs && operand->side == TW_LHS) {
    TW_REQUIRE(loader->walk == TW_WALK_ORDERED,
               "pipeline=%s: one Lhs buffer is safe only with lhs.loader=sync-full-ordered, not %s",
               pipeline->name, loader->name);
    return TW_OK;
  }
  if (!operand->transfer->has_stage) return TW_OK;
  TW_REQUIRE(!pipeline->reads_in_place,
             "%s.loader=%s: pipeline=%s has no stage to load; use loader=direct", operand->name,
             loader->name, pipeline->name);
  TW_REQUIRE(loader->is_partial || kernel->own.stages == 1,
             "%s.loader=%s fills the whole stage, but pipeline=%s multiplies one buffer while it "
             "loads another; use a partial loader, or pipeline=simple",
             operand->name, loader->name, pipeline->name);
  TW_REQUIRE(!loader->is_partial || kernel->own.stages > 1,
             "%s.loader=%s fills one of several buffers, but pipeline=%s has one; use a full "
             "loader, or pipeline=double",
             operand->name, loader->name, pipeline->name);
  return TW_OK;
}

tw_status tw_derive_pipeline(tw_kernel *kernel, tw_error *error) {
  const tw_config *config = &kernel->own;
  const tw_pipeline *pipeline = kernel->pipeline = PIPELINES[config->pipeline];
  const uint32_t fewest = pipeline->fewest_stages;
  const uint32_t most = pipeline->most_stages;
  TW_REQUIRE(fewest < most || config->stages == most, "stages=%u: pipeline=%s has exactly %u",
             config->stages, pipeline->name, most);
  TW_REQUIRE(config->stages >= fewest && config->stages <= most,
             "stages=%u: pipeline=%s has at least %u and at most %u", config->stages,
             pipeline->name, fewest, most);
  TW_TRY(check_loader(kernel, &kernel->operands[TW_LHS], error));
  TW_TRY(check_loader(kernel, &kernel->operands[TW_RHS], error));
  const bool stages_lhs = kernel->operands[TW_LHS].transfer->has_stage;
  const bool stages_rhs = kernel->operands[TW_RHS].transfer->has_stage;
  TW_REQUIRE(stages_lhs || stages_rhs || pipeline->reads_in_place,
             "pipeline=%s has nothing to load when both loaders are direct; use pipeline=naive",
             pipeline->name);
  TW_REQUIRE(
      pipeline->has_roles == (config->load_planes > 0),
      "load_planes=%u with pipeline=%s: a specialized pipeline needs some, and no other has any",
      config->load_planes, pipeline->name);
  // Two sets of fragments take turns, so a stage needs an even number of steps.
  const tw_tile *tile = kernel->tile.kind;
  // Their compilers read so far ahead in a stage that they spill if the kernel does so too.
  const bool is_left_to_compiler =
      (kernel->is_on_amd || kernel->is_on_intel) && !kernel->tile.instruction;
  kernel->looks_ahead = pipeline->can_look_ahead && !is_left_to_compiler && tile->works_in_steps &&
                        !tile->has_large_fragments && !kernel->scaling.in_groups &&
                        kernel->tile.steps % 2 == 0 && stages_lhs && stages_rhs;
  return TW_OK;
}
