#include "select/complete.h"

#include "select/complete_loading.h"
#include "select/complete_shape.h"
#include "select/complete_stage.h"
#include "slots/loader.h"
#include "slots/schedule.h"
#include "slots/writer.h"

static bool uses_engine(const tw_config *config) {
  return tw_writer_at(config->writer)->uses_engine || tw_has_walk(config, TW_WALK_BOXES);
}

bool tw_asks_for_warps(const tw_config *pinned) {
  const tw_tile *tile = tw_tile_at(pinned->tile);
  return (tile->plane == TW_PLANE_NVIDIA && !tw_tile_can_be_emulated(tile)) ||
         pinned->plane == TW_PLANE_NVIDIA || uses_engine(pinned) || pinned->consumers > 1;
}

// The device's own kind of plane, where it is as wide as this one.
static uint32_t own_plane(const tw_draft *draft) {
  const tw_profile *profile = draft->profile;
  const uint32_t width = draft->config.plane_dim;
  uint32_t row = TW_PLANE_COUNT - 1;
  while (row > 0 && !(width == profile->plane_dim && width > 1 &&
                      profile->features & tw_plane_at(row)->feature))
    row--;
  return row;
}

static void complete_plane(tw_draft *draft) {
  const tw_config *config = &draft->config;
  draft->tile->complete_plane(draft);
  const bool needs_warps =
      tw_asks_for_warps(config) || (draft->tile->plane == TW_PLANE_NVIDIA && !config->emulate);
  if (needs_warps) CHOOSE(plane_dim, tw_plane_at(TW_PLANE_NVIDIA)->widest);
  CHOOSE(plane, needs_warps ? TW_PLANE_NVIDIA : own_plane(draft));
  draft->tile = tw_tile_of(config, draft->profile->features);
  draft->unit_kind = tw_unit_kind_of(config->plane_dim);
}

// Where a lane would store only a few bytes of a row at once, a writer does better to gather them.
static uint32_t writer_for(const tw_draft *draft) {
  const tw_operand_class *out = &draft->signature->out;
  if (draft->tile->holds_quarters && out->alignment >= 16 &&
      draft->profile->features & TW_FEATURE_TMA)
    return tw_writer_row_for(true, true);
  // Intel's compiler spills where it gathers after a long epilogue.
  if (tw_is_like_intel(draft->profile) && tw_has_long_epilogue(draft->signature))
    return tw_writer_row_for(false, false);
  // A team's whole output is a few short rows, which gathering does not lengthen.
  const bool splits_runs = out->alignment < 16 || out->layout == TW_COL_MAJOR;
  const bool has_short_runs = tw_element_bytes(out->dtype) < 4 && tw_tile_is_matrix(draft->tile);
  // The stages of f64 leave room for that only in the smaller blocks, which share a compute unit.
  const bool may_gather = tw_element_bytes(out->dtype) < 8 ||
                          (out->layout == TW_ROW_MAJOR && draft->seed->occupancy > 1);
  const bool is_scattered = (has_short_runs || (splits_runs && may_gather)) &&
                            !draft->seed->teams && !draft->tile->leaves_lanes_idle;
  return tw_writer_row_for(is_scattered && tw_plane_at(draft->config.plane)->feature, false);
}

static void complete_schedule(tw_draft *draft) {
  const tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  const uint32_t cpu_band = draft->unit_kind->runs_in_waves ? 0 : draft->tile->cpu_band;
  CHOOSE(schedule,
         tw_schedule_row_for(draft->unit_kind->runs_in_waves || cpu_band || PINNED(band)));
  // A band of about 2048 rows makes the blocks in flight roughly square.
  const uint32_t band = cpu_band ? cpu_band : TW_MIN(tw_or_one(2048 / config->stage_m), 32);
  CHOOSE(band, tw_schedule_at(config->schedule)->has_band ? band : 1);
  const bool loads_ahead = config->load_planes && config->plane == TW_PLANE_NVIDIA;
  CHOOSE(persistent, loads_ahead ? config->partitions_k == 1 : uses_engine(config));
  const uint32_t team_units = (config->planes + config->load_planes) * config->plane_dim;
  const uint32_t room = tw_or_one(draft->profile->max_units / team_units);
  CHOOSE(teams, config->split_k ? 1 : tw_or_one(TW_MIN(seed->teams >> draft->shrink / 2, room)));
  // More units than the seed has leave room for fewer work-groups.
  const uint32_t seed_planes = seed->partitions_m * seed->partitions_n *
                                   draft->tile->partition_planes * tw_or_one(seed->consumers) *
                                   tw_or_one(seed->partitions_k) +
                               seed->load_planes;
  const uint32_t seed_units = seed_planes * config->plane_dim * tw_or_one(seed->teams);
  CHOOSE(occupancy,
         tw_or_one(seed->occupancy * seed_units / TW_MAX(seed_units, team_units * config->teams)));
  // A GPU's kernel can always split, so that one program serves every shape.
  CHOOSE(split_k, !draft->profile->is_cpu && config->teams == 1);
}

tw_config tw_complete(const tw_tile *tile, const tw_seed *seed, const tw_pins *pins,
                      const tw_signature *signature, const tw_profile *profile, uint32_t shrink) {
  tw_draft state = {pins->value, &pins->given, seed, signature, profile, shrink};
  tw_draft *draft = &state;
  CHOOSE(tile, tw_tile_row(tile));
  state.tile = tw_tile_of(&state.config, profile->features);
  complete_plane(draft);
  tw_complete_packs(draft);
  tw_complete_loading(draft);
  tw_complete_shape(draft);
  tw_complete_stage(draft, TW_LHS);
  tw_complete_stage(draft, TW_RHS);
  CHOOSE(writer, writer_for(draft));
  complete_schedule(draft);
  return state.config;
}
