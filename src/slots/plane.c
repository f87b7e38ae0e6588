#include "slots/plane.h"

#include "device/profile.h"

static const tw_plane PLANES[TW_PLANE_COUNT] = {
    [TW_PLANE_EMULATED] = {"emulated", "plane/emulated", .narrowest = 1, .widest = 64},
    [TW_PLANE_SUB_GROUP] = {"sub-group", "plane/sub_group", TW_FEATURE_SUB_GROUPS, 4, 64,
                            "plane/sum_sub_group", .sums_only_the_whole_plane = true},
    [TW_PLANE_NVIDIA] = {"nvidia", "plane/nvidia", TW_FEATURE_PTX, 32, 32, "plane/sum_shuffles"},
};

const tw_plane *tw_plane_at(uint32_t row) { return &PLANES[row]; }

const tw_unit_kind *tw_unit_kind_of(uint32_t plane_dim) {
  static const tw_unit_kind CORE = {.has_wide_vectors = true};
  static const tw_unit_kind LANE = {
      .needs_alignment = true, .holds_lines = true, .has_banks = true, .runs_in_waves = true};
  return plane_dim == 1 ? &CORE : &LANE;
}
