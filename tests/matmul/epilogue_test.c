#include <math.h>

#include "harness.h"
#include "sampling.h"
#include "unit.h"

#define RAGGED .m = 67, .n = 45, .k = 83

static const char PLACE_SOURCE[] =
    "float epilogue(float value, uint row, uint col) {\n"
    "  return value + 64.0f * row - col;  // \"quoted\", 100%s\n"
    "}";

static double add_place(double value, size_t row, size_t col) {
  return value + 64 * (double)row - (double)col;
}

static void each_activation_follows_the_bias(void **state) {
  for (tw_activation activation = TW_RELU; activation <= TW_SILU; activation++) {
    if (!is_sampled(activation, 2)) continue;
    matmul_case spec = {{RAGGED, .alpha = 0.5, .beta = 1, .activation = activation,
                         .bias_axis = activation % 2 ? TW_BIAS_PER_COL : TW_BIAS_PER_ROW},
                        .data = DATA_RANDOM,
                        .pitch = PITCH_ALIGNED};
    ASSERT_OK(run_case(*state, &spec, &failure));
    // Far from 0, a careless exponential overflows.
    spec.data = DATA_INTEGERS;
    spec.problem.alpha = 64;
    ASSERT_OK(run_case(*state, &spec, &failure));
    spec.problem.alpha = spec.problem.beta = 0;
    ASSERT_OK(run_case(*state, &spec, &failure));
  }
}

static void an_output_apart_from_c_leaves_c_alone(void **state) {
  const tw_problem problem = {RAGGED,
                              .alpha = 1,
                              .beta = 2,
                              .dtype = TW_F16,
                              .c = {.layout = TW_COL_MAJOR, .dtype = TW_F32},
                              .d = {.ld = 72, .dtype = TW_BF16},
                              .batch_rank = 1,
                              .batch = {3}};
  ASSERT_MATMUL(*state, problem, .pitch = PITCH_ALIGNED);
  ASSERT_MATMUL(*state, problem, .pitch = PITCH_ALIGNED, .broadcast = 1 << TW_ROLE_C);
}

// The sums are exact, so each tie and each overflow must come out just so.
static void narrow_outputs_round_to_even_and_saturate(void **state) {
  for (tw_dtype output = TW_E4M3; output <= TW_I32; output++) {
    if (!is_sampled(output, 5)) continue;
    host_case host;
    for (int shift = -1; shift <= 30; shift += shift < 7 ? 4 : 23) {
      host_case_create(&(matmul_case){{RAGGED, .alpha = ldexp(1, shift), .c.dtype = output},
                                      .pitch = PITCH_ALIGNED},
                       &host);
      host_case_set(&host, TW_ROLE_A, 0, 1, 1, NAN);
      host_case_set(&host, TW_ROLE_A, 0, 2, 2, INFINITY);
      ASSERT_OK(run_host_case(*state, &host, &failure));
      host_case_release(&host);
    }
  }
}

static void an_integer_epilogue_is_exact_beyond_f32_and_saturates(void **state) {
  matmul_case spec = {{RAGGED, .alpha = 1001, .beta = -3, .dtype = TW_I8,
                       .bias_axis = TW_BIAS_PER_COL, .activation = TW_RELU},
                      .data = DATA_RANDOM,
                      .pitch = PITCH_ALIGNED};
  ASSERT_OK(run_case(*state, &spec, &failure));
  spec.problem.alpha = 100001;
  ASSERT_OK(run_case(*state, &spec, &failure));
}

static void i8_sums_can_be_requantised(void **state) {
  ASSERT_MATMUL(*state,
                {RAGGED, .alpha = 0x1p-9, .dtype = TW_I8, .c.dtype = TW_I8, .bias.dtype = TW_F32,
                 .bias_axis = TW_BIAS_PER_ROW},
                .data = DATA_RANDOM, .pitch = PITCH_ODD);
}

static void the_whole_epilogue_runs_once_in_the_callers_coordinates(void **state) {
  static const char *const CONFIGS[] = {"swap=off", "swap=on", "split_k=4", "swap=on,split_k=4",
                                        "tile=vecmat"};
  for (size_t nth = 0; nth < sizeof CONFIGS / sizeof CONFIGS[0]; nth++) {
    if (!is_sampled(nth + 2, 5)) continue;
    matmul_case spec = {{.m = 21,
                         .n = 45,
                         .k = 1031,
                         .alpha = 0.5,
                         .beta = 2,
                         .d.dtype = TW_F32,
                         .batch_rank = 2,
                         .batch = {2, 3},
                         .bias_axis = nth % 3 ? TW_BIAS_PER_ROW : TW_BIAS_PER_COL,
                         .activation = TW_RELU,
                         .epilogue_source = PLACE_SOURCE,
                         .config = CONFIGS[nth]},
                        .pitch = PITCH_ALIGNED,
                        .epilogue = add_place};
    ASSERT_OK(run_case(*state, &spec, &failure));
    spec.broadcast = 1 << TW_ROLE_BIAS;
    ASSERT_OK(run_case(*state, &spec, &failure));
  }
}

static double third(double value, size_t row, size_t col) {
  (void)row;
  (void)col;
  return value / 3;
}

static void another_function_is_another_kernel(void **state) {
  tw_problem problem = {RAGGED, .alpha = 1, .dtype = TW_F64};
  problem.epilogue_source = "double epilogue(double v, uint row, uint col) { return v / 3; }";
  ASSERT_MATMUL(*state, problem, .pitch = PITCH_ALIGNED, .epilogue = third);
  problem.epilogue_source = "double epilogue(double v, uint row, uint col) { return v * 1; }";
  ASSERT_MATMUL(*state, problem, .pitch = PITCH_ALIGNED);
}

static void a_compile_error_has_the_callers_line_number(void **state) {
  const matmul_case spec = {
      {RAGGED, .alpha = 1,
       .epilogue_source = "float epilogue(float value, uint row, uint col) {\n"
                          "\n"
                          "  return valeu;\n"
                          "}"},
      .pitch = PITCH_ALIGNED};
  tw_error error;
  assert_int_equal(run_case(*state, &spec, &error), TW_COMPILE_FAILED);
  if (!strstr(error.message, "valeu") || !strstr(error.message, ":3:"))
    fail_msg("%s", error.message);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_activation_follows_the_bias),
      cmocka_unit_test(an_output_apart_from_c_leaves_c_alone),
      cmocka_unit_test(narrow_outputs_round_to_even_and_saturate),
      cmocka_unit_test(an_integer_epilogue_is_exact_beyond_f32_and_saturates),
      cmocka_unit_test(i8_sums_can_be_requantised),
      cmocka_unit_test(the_whole_epilogue_runs_once_in_the_callers_coordinates),
      cmocka_unit_test(another_function_is_another_kernel),
      cmocka_unit_test(a_compile_error_has_the_callers_line_number),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
