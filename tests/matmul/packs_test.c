// A pack changes no result, however the call is cut into panels.
#include <stdio.h>

#include "base/numbers.h"
#include "in_panels.h"
#include "runtime/plan.h"
#include "sampling.h"
#include "unit.h"

// Small enough to compile quickly, and for a panel to be 64 wide.
#define SMALL "stage_m=16,stage_n=16,split_k=0,"
#define EMULABLE "tile=mma,planes=1,stage_k=32,pipeline=simple," SMALL
#define RAGGED .m = 150, .n = 135, .k = 70, .alpha = 2

static void assert_right_in_panels(const test_device *device, const matmul_case *spec) {
  static const double SHARES[] = {1, 0.7, 0};
  uint64_t panels[TW_COUNT(SHARES)];
  for (size_t nth = 0; nth < TW_COUNT(SHARES); nth++) {
    tw_error error;
    if (run_in_panels(device, spec, SHARES[nth], &panels[nth], &error) != TW_OK)
      fail_msg("%s, with %g of the scratch: %s", spec->problem.config, SHARES[nth], error.message);
  }
  assert_int_equal(panels[0], 1);
  assert_true(panels[1] > 1 && panels[2] >= 3);
}

static void every_layout_is_copied_or_transposed(void **state) {
  static const char *const CONFIGS[] = {SMALL "pack=on,stage_layout=row-major,swap=off",
                                        SMALL "pack=on,stage_layout=col-major,swap=on"};
  for (uint32_t nth = 0; nth < 16; nth++) {
    if (!is_sampled(nth + 4, 9)) continue;
    const tw_problem problem = {RAGGED,
                                .beta = -1,
                                .a.layout = nth % 2,
                                .b.layout = nth / 2 % 2,
                                .c.layout = nth / 4 % 2,
                                .config = CONFIGS[nth / 8]};
    assert_right_in_panels(*state, &(matmul_case){problem, .pitch = PITCH_ODD});
  }
}

static void every_type_is_copied_at_every_alignment(void **state) {
  static const tw_dtype DTYPES[] = {TW_I8, TW_F64, TW_F16, TW_BF16, TW_E4M3, TW_E5M2, TW_U8};
  for (size_t nth = 0; nth < TW_COUNT(DTYPES); nth++) {
    if (!is_sampled(nth, 7)) continue;
    char config[128];
    const char *name = tw_dtype_name(DTYPES[nth]);
    snprintf(config, sizeof config, SMALL "pack=on,stage_layout=col-major,stage_dtype=%s", name);
    matmul_case spec = {{RAGGED, .dtype = DTYPES[nth], .config = config}, .data = DATA_RANDOM};
    for (spec.pitch = PITCH_GAPLESS; spec.pitch <= PITCH_ODD; spec.pitch++)
      assert_right_in_panels(*state, &spec);
  }
}

static void an_operand_is_widened_only_where_that_is_exact(void **state) {
  static const struct {
    tw_dtype a, b, copy_of_b;
    const char *config;
  } CASES[] = {
      {TW_F16, TW_I8, TW_F16, EMULABLE "pack=on"},
      {TW_F32, TW_F16, TW_F32, SMALL "pack=on,stage_dtype=f32"},
      {TW_F64, TW_F32, TW_F64, SMALL "pack=on,stage_dtype=f64"},
      {TW_BF16, TW_E4M3, TW_BF16, EMULABLE "pack=on"},
      {TW_F16, TW_E5M2, TW_F16, EMULABLE "rhs.pack=on"},
      {TW_BF16, TW_U8, TW_F32, SMALL "pack=on,stage_dtype=f32"},
      {TW_F32, TW_F32, TW_F32, SMALL "pack=on,stage_dtype=f16"},
  };
  for (size_t nth = 0; nth < TW_COUNT(CASES); nth++) {
    if (!is_sampled(nth, 7)) continue;
    const tw_problem problem = {sizeof problem,          RAGGED,
                                .a.dtype = CASES[nth].a, .b.dtype = CASES[nth].b,
                                .c.dtype = TW_F32,       .config = CASES[nth].config};
    const test_device *device = *state;
    assert_right_in_panels(device, &(matmul_case){problem, .data = DATA_RANDOM});
    tw_plan *plan = NULL;
    ASSERT_OK(tw_plan_create(device->context, &problem, &plan, &failure));
    const tw_kernel *kernel = tw_plan_kernel(plan);
    assert_int_equal(kernel->operands[!kernel->config.swap].global.dtype, CASES[nth].copy_of_b);
    tw_plan_destroy(plan);
  }
}

static const char *const SIDES[] = {SMALL "pack=on,swap=off", SMALL "pack=on,swap=on",
                                    SMALL "lhs.pack=on,rhs.pack=off,swap=on",
                                    SMALL "lhs.pack=off,rhs.pack=on,swap=off"};

static void a_batch_may_repeat_either_operand_along_either_dimension(void **state) {
  for (size_t nth = 0; nth < TW_COUNT(SIDES); nth++) {
    for (uint32_t repeats = 0; repeats < 16 && is_sampled(nth + 2, 4); repeats++) {
      enum { SIDE = 130, DEPTH = 9, MATRIX = SIDE * DEPTH + 1 };
      matmul_case spec = {{.m = SIDE,
                           .n = SIDE - 1,
                           .k = DEPTH,
                           .alpha = 1,
                           .beta = 1,
                           .batch_rank = 2,
                           .batch = {2, 3},
                           .config = SIDES[nth]},
                          .broadcast = 1 << TW_ROLE_A | 1 << TW_ROLE_B};
      for (int axis = 0; axis < 2; axis++) {
        const size_t stride = axis ? MATRIX : 3 * MATRIX;
        spec.problem.a.batch_strides[axis] = repeats >> axis & 1 ? 0 : stride;
        spec.problem.b.batch_strides[axis] = repeats >> axis & 4 ? 0 : stride;
      }
      assert_right_in_panels(*state, &spec);
    }
  }
}

static const char PLACE_SOURCE[] =
    "float epilogue(float value, uint row, uint col) { return value + 256.0f * row - col; }";

static double add_place(double value, size_t row, size_t col) {
  return value + 256 * (double)row - (double)col;
}

static void each_panel_finds_its_scales_bias_and_place(void **state) {
  for (uint32_t nth = 0; nth < 2 * TW_COUNT(SIDES); nth++) {
    if (!is_sampled(nth + 7, 8)) continue;
    const tw_layout layout = nth / TW_COUNT(SIDES);
    const tw_problem problem = {
        .m = 400,
        .n = 135,
        .k = 40,
        .alpha = 2,
        .beta = 3,
        .a = {.layout = layout, .dtype = TW_U8},
        .b = {.layout = layout, .dtype = TW_I8},
        .c.dtype = TW_F16,
        .d.dtype = TW_F32,
        .batch_rank = 1,
        .batch = {2},
        .a_scaling = {{.dtype = TW_F32}, {.dtype = TW_U8}, 3, 8},
        .b_scaling = {{.dtype = TW_F16}, {.dtype = TW_I8}, layout ? 0 : 20, 2},
        .bias_axis = nth % 3 ? TW_BIAS_PER_ROW : TW_BIAS_PER_COL,
        .epilogue_source = PLACE_SOURCE,
        .config = SIDES[nth % TW_COUNT(SIDES)]};
    assert_right_in_panels(*state, &(matmul_case){problem, .epilogue = add_place});
  }
}

static void each_panel_finds_the_scales_that_its_sums_take(void **state) {
  static const uint32_t BLOCKS[][4] = {{1, 0, 0, 1}, {0, 0, 0, 0}, {1, 32, 32, 64}, {64, 0, 32, 0}};
  for (size_t nth = 0; nth < TW_COUNT(BLOCKS); nth++) {
    if (!is_sampled(nth, 4)) continue;
    const uint32_t *blocks = BLOCKS[nth];
    const tw_problem problem = {
        .m = 150,
        .n = 135,
        .k = 64,
        .alpha = 1,
        .dtype = TW_I8,
        .a.layout = TW_COL_MAJOR,
        .a_scaling = {{.dtype = TW_F32}, .block_rows = blocks[0], blocks[1]},
        .b_scaling = {{.dtype = TW_F32}, .block_rows = blocks[2], blocks[3]},
        .config = EMULABLE "pack=on"};
    assert_right_in_panels(*state, &(matmul_case){problem, .pitch = PITCH_ODD});
  }
}

static void the_other_operand_may_be_packed_in_its_format(void **state) {
  static const tw_dtype FORMATS[] = {TW_Q4_0, TW_I4, TW_U2};
  for (size_t nth = 0; nth < TW_COUNT(FORMATS); nth++) {
    if (!is_sampled(nth, 3)) continue;
    tw_problem problem = {.m = 150,
                          .n = 44,
                          .k = 64,
                          .alpha = 1,
                          .b = {.layout = nth < 2, .dtype = FORMATS[nth]},
                          .batch_rank = 1,
                          .batch = {2},
                          .config = SMALL "lhs.pack=on"};
    assert_right_in_panels(*state, &(matmul_case){problem});
    problem.config = "rhs.pack=on";
    ASSERT_FAILS(run_case(*state, &(matmul_case){problem}, &failure), TW_INVALID_CONFIG,
                 "use rhs.pack=off");
  }
}

// The copies and the parts' sums share the workspace.
static void k_may_be_split_or_empty_and_alpha_zero(void **state) {
  matmul_case spec = {
      {RAGGED, .beta = 2, .config = "stage_m=16,stage_n=16,stage_k=16,split_k=3,pack=on"}};
  spec.problem.k = 1001;
  assert_right_in_panels(*state, &spec);
  spec.problem.alpha = 0;
  assert_right_in_panels(*state, &spec);
  spec.problem.alpha = 1;
  spec.problem.k = 0;
  ASSERT_MATMUL(*state, spec.problem);
}

static void the_selector_completes_a_pinned_pack(void **state) {
  static const tw_dtype DTYPES[] = {TW_F32, TW_F16, TW_I8, TW_E4M3, TW_F64};
  for (size_t nth = 0; nth < 4 * TW_COUNT(DTYPES); nth++) {
    if (!is_sampled(nth + 15, 20)) continue;
    const tw_problem problem = {.m = 601,
                                .n = 531,
                                .k = 45,
                                .alpha = 1,
                                .batch_rank = 1,
                                .batch = {3},
                                .dtype = DTYPES[nth / 4],
                                .a.layout = nth % 2,
                                .b.layout = nth / 2 % 2,
                                .config = "pack=on"};
    assert_right_in_panels(*state, &(matmul_case){problem});
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_layout_is_copied_or_transposed),
      cmocka_unit_test(every_type_is_copied_at_every_alignment),
      cmocka_unit_test(an_operand_is_widened_only_where_that_is_exact),
      cmocka_unit_test(a_batch_may_repeat_either_operand_along_either_dimension),
      cmocka_unit_test(each_panel_finds_its_scales_bias_and_place),
      cmocka_unit_test(each_panel_finds_the_scales_that_its_sums_take),
      cmocka_unit_test(the_other_operand_may_be_packed_in_its_format),
      cmocka_unit_test(k_may_be_split_or_empty_and_alpha_zero),
      cmocka_unit_test(the_selector_completes_a_pinned_pack),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
