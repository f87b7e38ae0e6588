// AMD's wmma, on RDNA3. On RDNA4 the name means that generation's own.
#include "slots/matrix_tile.h"

// clang-format off
static const tw_instruction INSTRUCTIONS[] = {
  {TW_FEATURE_RDNA3_MATRIX, .plane_dim = 32, .m = 16, .n = 16, .k_bytes = 32,
   .sum_run = 1, .word_bytes = {16, 16}, .copies = 2, .dtypes = {TW_F16, TW_BF16}},
  {0},
};
// clang-format on

// clang-format off
static const tw_seed SEEDS[] = {
  {"large blocks on RDNA3's matrix units", UNTIMED, BLOCK(2, 4, 64, 32), NOMINAL(wmma_large, .4F)},
  {"small blocks on RDNA3's matrix units", UNTIMED, BLOCK(2, 2, 16, 32), .occupancy = 4, NOMINAL(wmma_small, .2F)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_RDNA3_MATRIX, 150, 136, 200, TW_F16, TW_MATRIX_TRIAL("wmma")},
    {0},
};

static bool means_other(uint32_t plane_dim, uint32_t features) {
  (void)plane_dim;
  return !(features & TW_FEATURE_RDNA3_MATRIX) && features & TW_FEATURE_RDNA4_MATRIX;
}

const tw_tile tw_tile_wmma = {
    .name = "wmma",
    .instructions = INSTRUCTIONS,
    .layout_fragment = "tile/wmma_rdna3_layout",
    .holders_fragment = "tile/wmma_rdna3_holders",
    .fragment = "tile/wmma_rdna3",
    .other = &tw_tile_wmma_rdna4,
    .means_other = means_other,
    .seeds = SEEDS,
    .trials = TRIALS,
    .compose = tw_matrix_compose,
    TW_PLANE_INSTRUCTION,
};
