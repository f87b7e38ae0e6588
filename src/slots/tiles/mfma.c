// AMD's mfma, on CDNA.
#include "slots/matrix_tile.h"

// clang-format off
static const tw_instruction INSTRUCTIONS[] = {
  {TW_FEATURE_CDNA_MATRIX, .plane_dim = 64, .m = 16, .n = 16, .k_bytes = 32,
   .sum_run = 1, .word_bytes = {8, 8}, .copies = 1, .dtypes = {TW_F16, TW_BF16}},
  {0},
};
// clang-format on

// clang-format off
static const tw_seed SEEDS[] = {
  {"large blocks on CDNA's matrix cores", UNTIMED, BLOCK(2, 2, 64, 64), NOMINAL(mfma_large, .4F)},
  {"small blocks on CDNA's matrix cores", UNTIMED, BLOCK(2, 2, 16, 32), .occupancy = 4, NOMINAL(mfma_small, .2F)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_CDNA_MATRIX, 150, 136, 200, TW_F16, TW_MATRIX_TRIAL("mfma")},
    {0},
};

const tw_tile tw_tile_mfma = {
    .name = "mfma",
    .instructions = INSTRUCTIONS,
    .layout_fragment = "tile/mfma_layout",
    .holders_fragment = "tile/mfma_holders",
    .fragment = "tile/mfma",
    .seeds = SEEDS,
    .trials = TRIALS,
    .compose = tw_matrix_compose,
    TW_PLANE_INSTRUCTION,
};
