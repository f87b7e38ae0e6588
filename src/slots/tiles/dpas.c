// Intel's dpas, for planes of 16 or 8.
#include "slots/matrix_tile.h"

// clang-format off
static const tw_instruction INSTRUCTIONS[] = {
  {TW_FEATURE_XMX, .plane_dim = 16, .m = 8, .n = 16, .k_bytes = 32,
   .sum_run = 1, .word_bytes = {2, 16}, .copies = 1, .dtypes = {TW_F16, TW_BF16, TW_I8}},
  {TW_FEATURE_XMX, .plane_dim = 8, .m = 8, .n = 8, .k_bytes = 32,
   .sum_run = 1, .word_bytes = {4, 16}, .copies = 1, .dtypes = {TW_F16, TW_BF16, TW_I8}},
  {0},
};
// clang-format on

// clang-format off
static const tw_seed SEEDS[] = {
  {"large blocks on Intel's matrix engines", UNTIMED, BLOCK(8, 8, 16, 16), NOMINAL(dpas_large, .4F)},
  {"small blocks on Intel's matrix engines", UNTIMED, BLOCK(4, 4, 8, 16), .occupancy = 4, NOMINAL(dpas_small, .2F)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_XMX, 150, 136, 200, TW_F16, TW_MATRIX_TRIAL("dpas")},
    {0},
};

static void compose(tw_outline *outline) {
  tw_define(outline, "", "DPAS_LHS", "%s", outline->kernel->own.plane_dim == 8 ? "int8" : "short8");
  tw_matrix_compose(outline);
}

const tw_tile tw_tile_dpas = {
    .name = "dpas",
    .instructions = INSTRUCTIONS,
    .layout_fragment = "tile/dpas_layout",
    .holders_fragment = "tile/dpas_holders",
    .fragment = "tile/dpas",
    .plane = TW_PLANE_SUB_GROUP,
    .has_large_fragments = true,
    .seeds = SEEDS,
    .trials = TRIALS,
    .compose = compose,
    TW_PLANE_INSTRUCTION,
};
