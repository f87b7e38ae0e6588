// Grouped products and indexed batches, whose arrays the host cannot see.
#include "base/numbers.h"
#include "picked_case.h"
#include "sampling.h"
#include "unit.h"

#define REGISTERS "tile=register,plane_dim=8,stage_m=16,stage_n=16,stage_k=8,"
#define MATRIX "tile=mma,stage_m=16,stage_n=16,pipeline=simple,"
#define WEIGHTS(type) .b = {.layout = TW_COL_MAJOR, .dtype = (type)}

enum { MATRICES = 6 };

static const tw_problem KINDS[] = {
    {.beta = 2, .bias_axis = TW_BIAS_PER_COL},
    {.config = REGISTERS "planes=2,persistent=on,split_k=3", .beta = 1},
    {.dtype = TW_F16, WEIGHTS(TW_Q4_K), .c.dtype = TW_F32},
    {.config = REGISTERS "teams=2,swap=on", .bias_axis = TW_BIAS_PER_ROW},
    {.dtype = TW_F64, .a.layout = TW_COL_MAJOR, .c.layout = TW_COL_MAJOR, .beta = 1},
    {.config = MATRIX "stage_k=32,split_k=0",
     .dtype = TW_I8,
     .a_scaling = {{.dtype = TW_F32}, .block_rows = 16, .block_cols = 32},
     .b_scaling = {{.dtype = TW_F32}, .block_cols = 1}},
    {.dtype = TW_U8,
     .c.dtype = TW_I32,
     .a_scaling = {.zero_points.dtype = TW_F32, .block_rows = 1},
     .b_scaling.zero_points.dtype = TW_U8},
    {.config = REGISTERS "planes=2,writer=staged,swap=on,split_k=2", .c.layout = TW_COL_MAJOR},
    {.config = REGISTERS "planes=2,pipeline=specialized,load_planes=1,persistent=on,split_k=0",
     .activation = TW_GELU,
     .d.dtype = TW_BF16,
     .beta = 1},
    {.config = "tile=vecmat,plane_dim=8", WEIGHTS(TW_F32)},
    {.dtype = TW_BF16,
     WEIGHTS(TW_I4),
     .b_scaling = {{.dtype = TW_F16}, .block_rows = 32, .block_cols = 1}},
    {.config = MATRIX "stage_k=32,persistent=on", .dtype = TW_F16, WEIGHTS(TW_MXFP4)},
    {.config = MATRIX "stage_k=16", .precision = TW_PRECISION_TF32X3, .a.layout = TW_COL_MAJOR},
};

static void run_kinds(const test_device *device, size_t m, size_t first, const picks *list,
                      size_t count) {
  for (size_t kind = 0; kind < TW_COUNT(KINDS); kind++) {
    if (!is_sampled(kind + first, 5)) continue;
    matmul_case spec = {KINDS[kind], .pitch = PITCH_ALIGNED};
    spec.problem.m = m;
    spec.problem.n = 37;
    spec.problem.k = 256;
    spec.problem.alpha = 1;
    spec.problem.batch_rank = 1;
    spec.problem.batch[0] = MATRICES;
    for (size_t nth = 0; nth < count; nth++) {
      tw_error error;
      if (run_picked_case(device, &spec, &list[nth], &error) != TW_OK)
        fail_msg("kind %zu, picks %zu: %s", kind, nth, error.message);
    }
  }
}

static void each_group_takes_its_own_matrix_whatever_the_ends(void **state) {
  const picks list[] = {
      {MATRICES, .ends = (const int32_t[]){1, 17, 17, 50, 66, 70}},
      {MATRICES, .ends = (const int32_t[]){0, 0, 0, 0, 70, 70}},
      {MATRICES, .ends = (const int32_t[]){3, 5, 6, 7, 9, 40}},
      {MATRICES, .ends = (const int32_t[]){0, 0, 0, 0, 0, 0}},
      {MATRICES, .ends = (const int32_t[]){-5, 30, 10, INT32_MIN, INT32_MAX, 71}},
  };
  run_kinds(*state, 70, 0, list, TW_COUNT(list));
}

// Where there are gates, a partition that lies wholly past its group's end does not multiply.
static void groups_may_end_in_any_partition(void **state) {
  const test_device *device = *state;
  const bool is_hopper = tw_context_check_feature(device->context, "wgmma", NULL) == TW_OK;
  const char *config = is_hopper ? "tile=wgmma,swap=off,stage_m=192,planes=12"
                                 : REGISTERS "swap=off,planes=2,partitions_m=2";
  const matmul_case spec = {{.m = 800,
                             .n = 40,
                             .k = 448,
                             .alpha = 1,
                             .dtype = TW_BF16,
                             .c.dtype = TW_F32,
                             .batch_rank = 1,
                             .batch = {MATRICES},
                             .config = config},
                            .pitch = PITCH_ALIGNED};
  const picks picked = {MATRICES, .ends = (const int32_t[]){64, 129, 257, 386, 579, 800}};
  ASSERT_OK(run_picked_case(device, &spec, &picked, &failure));
}

// The copy engine has a shorter box for the last rows, which a later group does not start with.
static void all_groups_together_may_be_shorter_than_a_block(void **state) {
  static const tw_problem HOPPERS[] = {
      {.dtype = TW_BF16, WEIGHTS(TW_BF16), .config = "tile=wgmma,swap=off,stage_m=128"},
      {.dtype = TW_BF16, WEIGHTS(TW_BF16), .config = "tile=wgmma,swap=on,stage_m=32"},
      {.dtype = TW_F16, WEIGHTS(TW_Q4_K), .config = "tile=wgmma,swap=on,stage_m=8"},
      {.dtype = TW_F16, WEIGHTS(TW_Q4_K), .config = "tile=wgmma,swap=on,stage_m=256,stage_k=64"},
      {.dtype = TW_F16, WEIGHTS(TW_F16), .config = "tile=mma,loader=async-partial-tma"}};
  const test_device *device = *state;
  const bool is_hopper = tw_context_check_feature(device->context, "wgmma", NULL) == TW_OK;
  const picks picked = {MATRICES, .ends = (const int32_t[]){1, 2, 2, 4, 6, 7}};
  for (size_t nth = 0; nth < (is_hopper ? TW_COUNT(HOPPERS) : 1); nth++) {
    matmul_case spec = {HOPPERS[nth], .pitch = PITCH_ALIGNED};
    if (!is_hopper) spec.problem.config = NULL;
    spec.problem.m = 7;
    spec.problem.n = 150;
    spec.problem.k = 512;
    spec.problem.alpha = 1;
    spec.problem.batch_rank = 1;
    spec.problem.batch[0] = MATRICES;
    ASSERT_OK(run_picked_case(device, &spec, &picked, &failure));
  }
}

static void there_may_be_fewer_rows_than_groups(void **state) {
  const matmul_case spec = {{.m = 2, .n = 9, .k = 5, .alpha = 1, .batch_rank = 1, .batch = {5}}};
  const picks picked = {5, .ends = (const int32_t[]){0, 1, 1, 1, 2}};
  ASSERT_OK(run_picked_case(*state, &spec, &picked, &failure));
}

static void each_product_takes_the_matrices_that_its_indices_say(void **state) {
  const picks list[] = {
      {4, .indices = {(const int32_t[]){5, 5, 0, 2}, (const int32_t[]){1, 4, 4, 5},
                      (const int32_t[]){3, 0, 5, 1}}},
      {7, .indices = {(const int32_t[]){-1, 1, 2, 3, INT32_MAX, 5, 0},
                      (const int32_t[]){0, MATRICES, 2, 1, 4, INT32_MIN, 3},
                      (const int32_t[]){0, 1, MATRICES, 4, 3, 5, 2}}},
  };
  run_kinds(*state, 19, 4, list, TW_COUNT(list));
}

static void one_row_goes_through_the_experts_that_it_names(void **state) {
  const matmul_case spec = {{.m = 1,
                             .n = 40,
                             .k = 256,
                             .alpha = 1,
                             WEIGHTS(TW_Q4_K),
                             .bias_axis = TW_BIAS_PER_COL,
                             .batch_rank = 1,
                             .batch = {8}},
                            .broadcast = 1 << TW_ROLE_A};
  const picks picked = {3, .indices = {NULL, (const int32_t[]){7, -1, 2}}};
  ASSERT_OK(run_picked_case(*state, &spec, &picked, &failure));
}

static void each_product_may_have_its_own_alpha_and_beta(void **state) {
  const picks picked = {3, .indices = {NULL, NULL, (const int32_t[]){2, 0, 1}},
                        .alphas = (const double[]){2, 0, -0.5}, .betas = (const double[]){0, 3, 1}};
  static const tw_problem PROBLEMS[] = {{0},
                                        {.dtype = TW_F64, .config = REGISTERS "teams=2"},
                                        {.dtype = TW_F16, .config = REGISTERS "split_k=2"}};
  for (size_t nth = 0; nth < TW_COUNT(PROBLEMS); nth++) {
    if (!is_sampled(nth, 3)) continue;
    matmul_case spec = {PROBLEMS[nth], .pitch = PITCH_ALIGNED};
    spec.problem.m = spec.problem.n = spec.problem.k = 19;
    spec.problem.alpha = spec.problem.beta = 5;
    spec.problem.batch_rank = 1;
    spec.problem.batch[0] = 3;
    ASSERT_OK(run_picked_case(*state, &spec, &picked, &failure));
    // These leave NaN in C, and then in A and B.
    spec.problem.beta = 0;
    picks zeros = picked;
    zeros.betas = (const double[]){0, 0, 0};
    ASSERT_OK(run_picked_case(*state, &spec, &zeros, &failure));
    spec.problem.alpha = 0;
    spec.problem.beta = 1;
    zeros = picked;
    zeros.alphas = (const double[]){0, 0, 0};
    ASSERT_OK(run_picked_case(*state, &spec, &zeros, &failure));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_group_takes_its_own_matrix_whatever_the_ends),
      cmocka_unit_test(groups_may_end_in_any_partition),
      cmocka_unit_test(all_groups_together_may_be_shorter_than_a_block),
      cmocka_unit_test(there_may_be_fewer_rows_than_groups),
      cmocka_unit_test(each_product_takes_the_matrices_that_its_indices_say),
      cmocka_unit_test(one_row_goes_through_the_experts_that_it_names),
      cmocka_unit_test(each_product_may_have_its_own_alpha_and_beta),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
