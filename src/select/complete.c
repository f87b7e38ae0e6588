#include "select/draft.h"

static bool has_tensor_maps(const tw_config *config) {
  return config->writer == TW_WRITER_TMA ||
         tw_loader_info_of(config->operands[TW_LHS].loader)->walk == TW_WALK_BOXES ||
         tw_loader_info_of(config->operands[TW_RHS].loader)->walk == TW_WALK_BOXES;
}

bool tw_asks_for_warps(const tw_config *pinned) {
  return pinned->tile == TW_TILE_WGMMA || pinned->plane == TW_PLANE_NVIDIA ||
         has_tensor_maps(pinned);
}

static void complete_plane(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_profile *profile = draft->profile;
  const tw_seed *seed = draft->seed;
  const uint32_t own_width = profile->is_cpu ? 32 : profile->plane_dim;
  const bool is_matrix = config->tile >= TW_TILE_MMA && config->tile != TW_TILE_WGMMA;
  if (is_matrix) {
    const tw_instruction *instruction = tw_instruction_for(
        config->tile, PINNED(plane_dim) ? config->plane_dim : own_width, profile->features);
    if (!instruction) instruction = tw_instruction_for(config->tile, 0, profile->features);
    CHOOSE(plane_dim, instruction ? instruction->plane_dim : 32);
    CHOOSE(emulate,
           !instruction || !(profile->features & instruction->feature) ||
               config->plane_dim != own_width ||
               (config->tile == TW_TILE_MMA && PINNED(plane) && config->plane != TW_PLANE_NVIDIA));
  } else {
    const uint32_t lanes = seed->lanes_m * seed->lanes_n * seed->lanes_k;
    const uint32_t width = seed->needs & TW_ON_CPU ? 1 : lanes && lanes < 32 ? lanes : own_width;
    const bool has_pinned_lanes =
        config->tile == TW_TILE_REGISTER && PINNED(lanes_m) && PINNED(lanes_n);
    CHOOSE(plane_dim, has_pinned_lanes ? TW_MIN(config->lanes_m * config->lanes_n, 64)
                      : config->plane == TW_PLANE_SUB_GROUP ? own_width
                                                            : width);
    CHOOSE(emulate, false);
  }
  const bool needs_warps =
      tw_asks_for_warps(config) || (config->tile == TW_TILE_MMA && !config->emulate);
  if (needs_warps) CHOOSE(plane_dim, 32);
  const bool is_own_width = config->plane_dim == profile->plane_dim && config->plane_dim > 1;
  CHOOSE(plane, needs_warps || (is_own_width && profile->features & TW_FEATURE_PTX)
                    ? TW_PLANE_NVIDIA
                : is_own_width && profile->features & TW_FEATURE_SUB_GROUPS ? TW_PLANE_SUB_GROUP
                                                                            : TW_PLANE_EMULATED);
}

// Matrix tiles leave a lane with a few bytes of each row, which a writer does better to gather.
static uint32_t writer_for(const tw_draft *draft) {
  const tw_config *config = &draft->config;
  const tw_operand_class *out = &draft->signature->out;
  if (config->tile == TW_TILE_WGMMA && out->alignment >= 16 &&
      draft->profile->features & TW_FEATURE_TMA)
    return TW_WRITER_TMA;
  // A team's whole output is a few short rows, which gathering does not lengthen.
  const bool is_scattered =
      tw_element_bytes(out->dtype) < 4 && config->tile >= TW_TILE_MMA && !draft->seed->teams;
  return is_scattered && config->plane != TW_PLANE_EMULATED ? TW_WRITER_STAGED : TW_WRITER_DIRECT;
}

static void complete_schedule(tw_draft *draft) {
  tw_config *config = &draft->config;
  const tw_seed *seed = draft->seed;
  const bool is_gpu = config->plane_dim > 1;
  CHOOSE(schedule, is_gpu || PINNED(band) ? TW_SCHEDULE_BANDED : TW_SCHEDULE_ROW);
  // A band of about 2048 rows makes the blocks in flight roughly square.
  CHOOSE(band, config->schedule == TW_SCHEDULE_BANDED
                   ? TW_MIN(TW_MAX(2048 / config->stage_m, 1), 32)
                   : 1);
  CHOOSE(persistent,
         has_tensor_maps(config) || (config->load_planes && config->plane == TW_PLANE_NVIDIA));
  const uint32_t team_units = (config->planes + config->load_planes) * config->plane_dim;
  const uint32_t room = TW_MAX(draft->profile->max_units / team_units, 1);
  CHOOSE(teams, config->split_k ? 1 : TW_MAX(TW_MIN(seed->teams >> draft->shrink / 2, room), 1));
  // More units than the seed has leave room for fewer work-groups.
  const uint32_t seed_units =
      (seed->partitions_m * seed->partitions_n * (seed->tile == TW_TILE_WGMMA ? 4 : 1) +
       seed->load_planes) *
      config->plane_dim * TW_MAX(seed->teams, 1);
  CHOOSE(occupancy,
         TW_MAX(seed->occupancy * seed_units / TW_MAX(seed_units, team_units * config->teams), 1));
  // A GPU's kernel can always split, so that one program serves every shape.
  CHOOSE(split_k, !draft->profile->is_cpu && config->teams == 1);
}

tw_config tw_complete(const tw_seed *seed, uint32_t tile, const tw_pins *pins,
                      const tw_signature *signature, const tw_profile *profile, uint32_t shrink) {
  tw_draft state = {pins->value, &pins->given, seed, signature, profile, shrink};
  tw_draft *draft = &state;
  CHOOSE(tile, tile);
  complete_plane(draft);
  tw_complete_loading(draft);
  tw_complete_shape(draft);
  tw_complete_stage(draft, TW_LHS);
  tw_complete_stage(draft, TW_RHS);
  CHOOSE(writer, writer_for(draft));
  complete_schedule(draft);
  return state.config;
}
