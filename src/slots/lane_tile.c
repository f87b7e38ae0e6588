#include "slots/lane_tile.h"

void tw_lane_complete_plane(tw_draft *draft) {
  const tw_seed *seed = draft->seed;
  const uint32_t own_width = tw_own_plane_dim(draft);
  const uint32_t lanes = seed->lanes_m * seed->lanes_n * seed->lanes_k;
  const uint32_t width = seed->needs & TW_ON_CPU ? 1 : lanes && lanes < 32 ? lanes : own_width;
  CHOOSE(plane_dim, draft->config.plane == TW_PLANE_SUB_GROUP ? own_width : width);
  CHOOSE(emulate, false);
}

uint32_t tw_fit_tile(uint32_t lanes, uint32_t share, bool is_pinned, uint32_t stage,
                     uint32_t partitions) {
  if (!is_pinned) return lanes * share;
  return lanes * tw_common_divisor(share, tw_or_one(stage / (lanes * tw_or_one(partitions))));
}

void tw_lane_complete_extents(tw_draft *draft, uint32_t rows, uint32_t cols) {
  const tw_config *config = &draft->config;
  CHOOSE(tile_m, tw_fit_tile(config->lanes_m, rows, PINNED(stage_m), config->stage_m,
                             config->partitions_m));
  CHOOSE(tile_n, tw_fit_tile(config->lanes_n, cols, PINNED(stage_n), config->stage_n,
                             config->partitions_n));
}

void tw_derive_shared_k(tw_kernel *kernel) {
  const tw_config *config = &kernel->own;
  tw_tile_plan *tile = &kernel->tile;
  tile->steps = tile->partition_k / config->tile_k;
  tile->sum_run = config->tile_n / config->lanes_n;
  tile->unit_sums = tile->partition_m * tile->partition_n / config->lanes_n;
  tile->writing_lanes = config->lanes_n;
  tile->patch_runs = config->tile_m;
  const tw_plane *plane = tw_plane_at(config->plane);
  const bool can_sum =
      plane->sum_fragment && (!plane->sums_only_the_whole_plane || config->lanes_n == 1);
  if (config->lanes_n < config->plane_dim && !can_sum) {
    tile->exchange_bytes =
        config->planes * config->plane_dim * tile->unit_sums * tw_element_bytes(kernel->sum_dtype);
  }
}

void tw_compose_shared_k(tw_outline *outline, uint32_t spread) {
  const tw_config *config = &outline->kernel->own;
  TW_DEFINE_NUMBERS(outline, "", {"SPREAD", spread});
  const bool shuffles =
      !outline->kernel->tile.exchange_bytes && config->lanes_n < config->plane_dim;
  tw_use(outline, shuffles ? tw_plane_at(config->plane)->sum_fragment : "plane/sum_local");
  tw_use(outline, "tile/shared_k");
}
