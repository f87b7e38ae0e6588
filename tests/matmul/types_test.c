#include <math.h>

#include "harness.h"
#include "sampling.h"
#include "unit.h"

#define RAGGED .m = 67, .n = 45, .k = 83

static void assert_right_on_both_data(const test_device *device, tw_problem problem,
                                      case_pitch pitch) {
  ASSERT_MATMUL(device, problem, .pitch = pitch, .data = DATA_INTEGERS);
  ASSERT_MATMUL(device, problem, .pitch = pitch, .data = DATA_RANDOM);
}

static void each_type_is_right_aligned_and_not(void **state) {
  for (tw_dtype dtype = TW_F64; dtype <= TW_I8; dtype++) {
    tw_problem problem = {RAGGED, .alpha = 3, .beta = -2, .dtype = dtype, .b.layout = TW_COL_MAJOR};
    assert_right_on_both_data(*state, problem, PITCH_ALIGNED);
    if (!is_sampled(dtype, 6)) continue;
    problem.a.layout = dtype % 2;
    problem.b.layout = dtype / 2 % 2;
    problem.c.layout = dtype % 3 == 0;
    assert_right_on_both_data(*state, problem, PITCH_ODD);
  }
}

static void operands_and_output_may_differ_in_type(void **state) {
  static const tw_dtype MIXES[][3] = {
      {TW_F16, TW_F16, TW_F32}, {TW_F32, TW_BF16, TW_F16}, {TW_E4M3, TW_E5M2, TW_BF16},
      {TW_U8, TW_I8, TW_F32},   {TW_F32, TW_F64, TW_F32},
  };
  for (size_t nth = 0; nth < sizeof MIXES / sizeof MIXES[0]; nth++) {
    if (!is_sampled(nth + 3, 5)) continue;
    const tw_problem problem = {RAGGED,
                                .alpha = 1,
                                .beta = 1,
                                .a.dtype = MIXES[nth][0],
                                .b.dtype = MIXES[nth][1],
                                .c.dtype = MIXES[nth][2]};
    assert_right_on_both_data(*state, problem, PITCH_ALIGNED);
  }
}

static void lower_precision_keeps_to_its_bound(void **state) {
  for (tw_precision precision = TW_PRECISION_TF32; precision <= TW_PRECISION_TF32X3; precision++) {
    if (!is_sampled(precision, 2)) continue;
    const tw_problem problem = {RAGGED, .alpha = 1, .precision = precision,
                                .b.layout = TW_COL_MAJOR};
    assert_right_on_both_data(*state, problem, PITCH_ALIGNED);
  }
}

static void assert_right_on_constants(const test_device *device, tw_dtype dtype, size_t k, double a,
                                      double b) {
  host_case host;
  host_case_create(
      &(matmul_case){
          {.m = 67, .n = 45, .k = k, .alpha = 1, .dtype = dtype, .b.layout = TW_COL_MAJOR},
          .pitch = PITCH_ALIGNED},
      &host);
  for (size_t step = 0; step < k; step++) {
    for (size_t row = 0; row < 67; row++) host_case_set(&host, TW_ROLE_A, 0, row, step, a);
    for (size_t col = 0; col < 45; col++) host_case_set(&host, TW_ROLE_B, 0, step, col, b);
  }
  ASSERT_OK(run_host_case(device, &host, &failure));
  host_case_release(&host);
}

static void narrow_floats_are_summed_in_f32(void **state) {
  assert_right_on_constants(*state, TW_F16, 4096, 1, 1);
  assert_right_on_constants(*state, TW_BF16, 4096, 1, 1);
  assert_right_on_constants(*state, TW_E4M3, 40001, 1, 1);
}

static void the_longest_sum_of_i8_is_exact(void **state) {
  assert_right_on_constants(*state, TW_I8, TW_MAX_INTEGER_K, -128, -128);
  assert_right_on_constants(*state, TW_I8, TW_MAX_INTEGER_K, 127, 127);
}

// With k = 1, no sum can hide the last bits of a product.
static void f32_and_f64_keep_all_their_bits(void **state) {
  assert_right_on_constants(*state, TW_F32, 1, 1 + 0x1p-23, 1);
  assert_right_on_constants(*state, TW_F64, 1, 1 + 0x1p-52, 1);
}

static void subnormals_and_extremes_of_narrow_floats_decode(void **state) {
  assert_right_on_constants(*state, TW_F16, 1, 0x1p-24, 65504);
  assert_right_on_constants(*state, TW_F16, 1, 65504, 2);
  assert_right_on_constants(*state, TW_BF16, 1, 0x1p100, 0x1p-90);
  assert_right_on_constants(*state, TW_BF16, 1, NAN, 1);
  assert_right_on_constants(*state, TW_E4M3, 1, 0x1p-9, -448);
  assert_right_on_constants(*state, TW_E4M3, 1, NAN, 1);
  assert_right_on_constants(*state, TW_E5M2, 1, 0x1p-16, 57344);
}

// Given the chance, PoCL 3.1 takes the last plane down the unguarded path of the first.
static void planes_on_either_side_of_an_edge_each_keep_within_it(void **state) {
  ASSERT_MATMUL(
      *state,
      {.m = 383,
       .n = 191,
       .k = 7,
       .alpha = 1,
       .dtype = TW_I8,
       .config = "tile=register,tile_m=32,tile_n=32,tile_k=2,stage_m=192,stage_n=64,"
                 "stage_k=4,planes=3,partitions_m=3,plane_dim=64,lanes_m=8,pipeline=simple,"
                 "writer=direct,split_k=0,swap=off"},
      .pitch = PITCH_ALIGNED);
}

// NVIDIA's default copies these in lines of 4 or 8 bytes, where there are enough blocks.
static void halves_that_are_aligned_to_a_word_or_two_are_right(void **state) {
  ASSERT_MATMUL(*state, {.m = 1101, .n = 1028, .k = 198, .alpha = 1, .dtype = TW_F16},
                .pitch = PITCH_GAPLESS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_type_is_right_aligned_and_not),
      cmocka_unit_test(operands_and_output_may_differ_in_type),
      cmocka_unit_test(lower_precision_keeps_to_its_bound),
      cmocka_unit_test(narrow_floats_are_summed_in_f32),
      cmocka_unit_test(the_longest_sum_of_i8_is_exact),
      cmocka_unit_test(f32_and_f64_keep_all_their_bits),
      cmocka_unit_test(subnormals_and_extremes_of_narrow_floats_decode),
      cmocka_unit_test(planes_on_either_side_of_an_edge_each_keep_within_it),
      cmocka_unit_test(halves_that_are_aligned_to_a_word_or_two_are_right),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
