#include "base/numbers.h"
#include "formats.h"
#include "harness.h"
#include "problem/dtype.h"
#include "sampling.h"
#include "unit.h"

static const tw_dtype ACTIVATIONS[] = {TW_F32, TW_F16, TW_BF16};

static void assert_right(const test_device *device, matmul_case spec) {
  spec.problem.alpha = 1;
  spec.problem.c.dtype = TW_F32;
  for (spec.data = DATA_INTEGERS; spec.data <= DATA_RANDOM; spec.data++) {
    ASSERT_OK(run_case(device, &spec, &failure));
  }
}

static void ggml_weights_are_right_for_one_row(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_sampled(format, 4)) continue;
    assert_right(
        *state,
        (matmul_case){{.m = 1, .n = 45, .k = 768, .b = {.layout = TW_COL_MAJOR, .dtype = format}},
                      .pitch = PITCH_ODD});
  }
}

// On NVIDIA these stay packed in the stage, and the copy engine moves those that it can.
static void aligned_ggml_weights_are_right_for_a_few_rows(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_sampled(format + 1, 6)) continue;
    const bool large_blocks = format_block_elements(format) == 256;
    const tw_problem problem = {.m = 13,
                                .n = 150,
                                .k = large_blocks ? 2304 : 2400,
                                .dtype = TW_F16,
                                .b = {.layout = TW_COL_MAJOR, .dtype = format}};
    assert_right(*state, (matmul_case){problem, .pitch = PITCH_ALIGNED});
  }
}

static void ggml_blocks_are_right_on_either_side_of_each_activation_type(void **state) {
  for (tw_dtype format = TW_Q8_0; tw_dtype_has_scales(format); format++) {
    if (!is_sampled(format + 1, 4)) continue;
    const bool large_blocks = format_block_elements(format) == 256;
    tw_problem problem = {.m = 67,
                          .n = 45,
                          .k = large_blocks ? 512 : 160,
                          .dtype = ACTIVATIONS[format % 3],
                          .b.layout = TW_COL_MAJOR};
    (format % 2 ? &problem.a : &problem.b)->dtype = format;
    assert_right(*state, (matmul_case){problem, .pitch = PITCH_GAPLESS});
  }
}

static void scales_and_zero_points_apply_to_either_operand(void **state) {
  static const struct {
    tw_role role;
    tw_dtype dtype;
    tw_layout layout;
    tw_dtype scales, zero_points;
    uint32_t block_rows, block_cols;
    size_t m;
  } CASES[] = {
      {TW_ROLE_B, TW_I8, TW_COL_MAJOR, TW_F32, 0, 0, 1, 1},
      {TW_ROLE_B, TW_U4, TW_COL_MAJOR, TW_F16, TW_U8, 32, 1, 3},
      {TW_ROLE_B, TW_I4, TW_ROW_MAJOR, TW_BF16, TW_F32, 64, 1, 68},
      {TW_ROLE_B, TW_U2, TW_ROW_MAJOR, 0, TW_I8, 0, 0, 1},
      {TW_ROLE_B, TW_E4M3, TW_COL_MAJOR, TW_F32, 0, 96, 32, 68},
      {TW_ROLE_A, TW_E2M1, TW_ROW_MAJOR, TW_E4M3, 0, 1, 16, 68},
      {TW_ROLE_A, TW_I2, TW_COL_MAJOR, TW_F32, TW_F16, 5, 3, 68},
      {TW_ROLE_A, TW_U8, TW_COL_MAJOR, TW_F16, TW_I32, 1, 0, 68},
      {TW_ROLE_A, TW_E5M2, TW_ROW_MAJOR, TW_F32, 0, 0, 0, 68},
  };
  for (size_t nth = 0; nth < TW_COUNT(CASES); nth++) {
    if (!is_sampled(nth + 4, 5)) continue;
    const bool lhs = CASES[nth].role == TW_ROLE_A;
    tw_problem problem = {.m = CASES[nth].m, .n = 44, .k = 192, .dtype = ACTIVATIONS[nth % 3]};
    *(lhs ? &problem.a : &problem.b) =
        (tw_matrix){.layout = CASES[nth].layout, .dtype = CASES[nth].dtype};
    *(lhs ? &problem.a_scaling : &problem.b_scaling) =
        (tw_scaling){{.dtype = CASES[nth].scales},
                     {.dtype = CASES[nth].zero_points},
                     CASES[nth].block_rows,
                     CASES[nth].block_cols};
    assert_right(*state, (matmul_case){problem, .pitch = nth % 2 ? PITCH_ODD : PITCH_ALIGNED});
  }
}

static void both_operands_may_be_scaled_in_a_batch(void **state) {
  matmul_case spec = {{.m = 67,
                       .n = 45,
                       .k = 83,
                       .dtype = TW_I8,
                       .batch_rank = 2,
                       .batch = {2, 3},
                       .a_scaling = {{.dtype = TW_F32}, {.dtype = TW_I8}, 1, 0},
                       .b_scaling = {.scales.dtype = TW_F32, .block_cols = 1}},
                      .pitch = PITCH_ALIGNED};
  assert_right(*state, spec);
  spec.broadcast = 1 << TW_ROLE_B | 1 << TW_ROLE_B_SCALES | 1 << TW_ROLE_A_ZERO_POINTS;
  assert_right(*state, spec);
}

static void scales_follow_a_swap_and_a_split_of_k(void **state) {
  assert_right(
      *state,
      (matmul_case){{.m = 19,
                     .n = 45,
                     .k = 1120,
                     .b = {.layout = TW_COL_MAJOR, .dtype = TW_I4},
                     .b_scaling = {.scales.dtype = TW_F16, .block_rows = 32, .block_cols = 2},
                     .config = "swap=on,split_k=4"},
                    .pitch = PITCH_ALIGNED});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ggml_weights_are_right_for_one_row),
      cmocka_unit_test(aligned_ggml_weights_are_right_for_a_few_rows),
      cmocka_unit_test(ggml_blocks_are_right_on_either_side_of_each_activation_type),
      cmocka_unit_test(scales_and_zero_points_apply_to_either_operand),
      cmocka_unit_test(both_operands_may_be_scaled_in_a_batch),
      cmocka_unit_test(scales_follow_a_swap_and_a_split_of_k),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
