// NVIDIA's mma.sync on Turing: Ampere's layout, from instructions of half the depth.
#include "slots/matrix_tile.h"

// clang-format off
static const tw_instruction INSTRUCTIONS[] = {
  {TW_FEATURE_TURING_TENSOR_CORES, .plane_dim = 32, .m = 16, .n = 16, .k_bytes = 32,
   .sum_run = 2, .word_bytes = {4, 4}, .copies = 1, .dtypes = {TW_F16, TW_I8}},
  {0},
};

static const tw_seed SEEDS[] = {
  {"large blocks on Turing's tensor cores", UNTIMED, BLOCK(2, 4, 64, 32), NOMINAL(mma_turing_large, .6F)},
  {"small blocks on Turing's tensor cores", UNTIMED, BLOCK(2, 2, 16, 32), .occupancy = 4, NOMINAL(mma_turing_small, .3F)},
  {0},
};
// clang-format on

static const tw_feature_trial TRIALS[] = {
    {TW_FEATURE_TURING_TENSOR_CORES, 150, 136, 200, TW_F16, TW_MATRIX_TRIAL("mma-turing")},
    {0},
};

static place first_read(const tw_kernel *kernel, const tw_operand *operand, uint32_t lane) {
  return tw_tile_mma.first_read(kernel, operand, lane);
}

const tw_tile tw_tile_mma_turing = {
    .name = "mma-turing",
    .instructions = INSTRUCTIONS,
    .layout_fragment = "tile/mma_layout",
    .holders_fragment = "tile/mma_holders",
    .fragment = "ptx/mma_turing",
    .plane = TW_PLANE_NVIDIA,
    .bytes_read_across_k = 2,
    .reads_quarters = true,
    .seeds = SEEDS,
    .trials = TRIALS,
    .compose = tw_matrix_compose,
    .first_read = first_read,
    TW_PLANE_INSTRUCTION,
};
