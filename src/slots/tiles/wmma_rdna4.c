// The matrix instruction of AMD's RDNA4.
#include "slots/matrix_tile.h"

// clang-format off
static const tw_instruction INSTRUCTIONS[] = {
  {TW_FEATURE_RDNA4_MATRIX, .plane_dim = 32, .m = 16, .n = 16, .k_bytes = 32,
   .sum_run = 1, .word_bytes = {16, 16}, .copies = 1, .dtypes = {TW_F16, TW_BF16}},
  {0},
};
// clang-format on

// clang-format off
static const tw_seed SEEDS[] = {
  {"large blocks on RDNA4's matrix units", UNTIMED, BLOCK(2, 4, 64, 32), NOMINAL(wmma_rdna4_large, .4F)},
  {"small blocks on RDNA4's matrix units", UNTIMED, BLOCK(2, 2, 16, 32), .occupancy = 4, NOMINAL(wmma_rdna4_small, .2F)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_RDNA4_MATRIX, 150, 136, 200, TW_F16, TW_MATRIX_TRIAL("wmma-rdna4")},
    {0},
};

const tw_tile tw_tile_wmma_rdna4 = {
    .name = "wmma-rdna4",
    .instructions = INSTRUCTIONS,
    .layout_fragment = "tile/wmma_rdna4_layout",
    .holders_fragment = "tile/wmma_rdna4_holders",
    .fragment = "tile/wmma_rdna4",
    .seeds = SEEDS,
    .trials = TRIALS,
    .compose = tw_matrix_compose,
    TW_PLANE_INSTRUCTION,
};
