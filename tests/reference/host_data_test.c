// The library's check and the tests' own must both pass a right result and fail a wrong one.
#include "reference/host_check.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "formats.h"
#include "reference.h"
#include "unit.h"

#define SHAPE .m = 20, .n = 12, .k = 256

static const tw_problem PROBLEMS[] = {
    {SHAPE, .alpha = 1},
    {SHAPE, .alpha = -2, .beta = 3, .dtype = TW_F64, .a.layout = TW_COL_MAJOR,
     .c.layout = TW_COL_MAJOR},
    {SHAPE, .alpha = 1, .dtype = TW_F16, .batch_rank = 2, .batch = {2, 3}},
    {SHAPE, .alpha = 3, .beta = 1, .dtype = TW_I8, .bias_axis = TW_BIAS_PER_ROW},
    {SHAPE, .alpha = 0.0625, .dtype = TW_E4M3, .activation = TW_GELU},
    {SHAPE, .alpha = 0.0625, .beta = 1, .d.dtype = TW_BF16, .activation = TW_GELU_TANH},
    {SHAPE, .alpha = 0.0625, .activation = TW_SILU, .bias_axis = TW_BIAS_PER_COL},
    {SHAPE, .alpha = 1, .a.dtype = TW_Q4_1, .b = {.layout = TW_COL_MAJOR, .dtype = TW_MXFP4}},
    {SHAPE, .alpha = 1, .a.dtype = TW_Q4_K, .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q6_K}},
    {SHAPE, .alpha = 1, .a.dtype = TW_I8, .b.dtype = TW_U4, .batch_rank = 1, .batch = {2},
     .a_scaling = {.scales.dtype = TW_F32, .block_rows = 8},
     .b_scaling = {{.dtype = TW_F16}, {.dtype = TW_U8}, 32, 1}},
};

// The library's data in the tests' case, whose output then gets the reference's result.
typedef struct solved {
  tw_host_data data;
  host_case host;
  uint8_t *result;
} solved;

static void write_result(const solved *pair, size_t batch, size_t row, size_t col, double value) {
  host_case onto_result = pair->host;
  onto_result.arrays[onto_result.output].bytes = pair->result;
  host_case_set(&onto_result, onto_result.output, batch, row, col, value);
}

static solved solve(const tw_problem *problem, tw_fill fill) {
  solved pair;
  const case_data data = fill == TW_FILL_RANDOM ? DATA_RANDOM : DATA_INTEGERS;
  host_case_create(&(matmul_case){*problem, .data = data, .pitch = PITCH_ODD, .tight = true},
                   &pair.host);
  ASSERT_OK(tw_host_data_create(&pair.host.spec.problem, fill, 1, &pair.data, &failure));
  assert_int_equal(pair.data.result_role, pair.host.output);
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    const case_array *array = &pair.host.arrays[role];
    assert_int_equal(pair.data.sizes[role], array->size);
    if (array->size) memcpy(array->bytes, pair.data.bytes[role], array->size);
  }
  const case_array *output = &pair.host.arrays[pair.host.output];
  pair.result = memcpy(test_allocate(output->size), output->bytes, output->size);
  for (size_t batch = 0; batch < pair.host.batch[0] * pair.host.batch[1]; batch++) {
    reference_value *values = reference_result(&pair.host, batch);
    for (size_t at = 0; at < problem->m * problem->n; at++) {
      assert_true(isfinite(values[at].value));
      write_result(&pair, batch, at / problem->n, at % problem->n, values[at].value);
    }
    free(values);
  }
  return pair;
}

static void release(solved *pair) {
  tw_host_data_release(&pair->data);
  host_case_release(&pair->host);
  free(pair->result);
}

static void assert_both_fail(const solved *pair, size_t samples) {
  double relative_error = 0;
  assert_int_equal(tw_host_data_check(&pair->data, pair->result, samples, &relative_error, NULL),
                   TW_WRONG_RESULT);
  assert_true(relative_error != 0);
  assert_int_equal(reference_verify(&pair->host, pair->result, NULL), TW_WRONG_RESULT);
}

static void a_right_result_passes_and_a_wrong_corner_fails(void **state) {
  (void)state;
  for (size_t nth = 0; nth < 2 * TW_COUNT(PROBLEMS); nth++) {
    solved pair = solve(&PROBLEMS[nth / 2], (tw_fill)(nth % 2));
    double relative_error = 1;
    ASSERT_OK(tw_host_data_check(&pair.data, pair.result, SIZE_MAX, &relative_error, &failure));
    assert_true(relative_error < 0x1p-8);
    ASSERT_OK(tw_host_data_check(&pair.data, pair.result, 64, NULL, &failure));
    ASSERT_OK(reference_verify(&pair.host, pair.result, &failure));
    const size_t last = pair.host.batch[0] * pair.host.batch[1] - 1;
    reference_value *values = reference_result(&pair.host, last);
    write_result(&pair, last, 19, 11, values[20 * 12 - 1].value + 1);
    free(values);
    assert_both_fail(&pair, 64);
    release(&pair);
  }
}

static void one_dropped_step_shows_at_a_large_k(void **state) {
  (void)state;
  solved pair =
      solve(&(tw_problem){.m = 1, .n = 1, .k = 2100000, .alpha = 1}, TW_FILL_SMALL_INTEGERS);
  ASSERT_OK(tw_host_data_check(&pair.data, pair.result, 1, NULL, &failure));
  const uint8_t *sum = pair.result + host_case_slice(&pair.host, TW_ROLE_C, 0, 0);
  write_result(&pair, 0, 0, 0, format_read(TW_F32, sum, 0) - 1);
  assert_both_fail(&pair, 1);
  release(&pair);
}

static void an_unwritten_element_shows_though_no_sample_lands_on_it(void **state) {
  (void)state;
  for (tw_dtype dtype = TW_F32; dtype <= TW_I32; dtype++) {
    solved pair = solve(&(tw_problem){SHAPE, .alpha = 1, .c.dtype = dtype}, TW_FILL_RANDOM);
    ASSERT_OK(tw_host_data_check(&pair.data, pair.result, 0, NULL, &failure));
    const size_t at = host_case_slice(&pair.host, TW_ROLE_C, 0, 7) + format_bytes(dtype, 5);
    memset(pair.result + at, tw_poison_byte(dtype), TW_MAX(format_bytes(dtype, 1), 4));
    assert_both_fail(&pair, 0);
    release(&pair);
  }
}

static void the_harness_sees_a_write_between_rows(void **state) {
  (void)state;
  solved pair = solve(&PROBLEMS[0], TW_FILL_RANDOM);
  write_result(&pair, 0, 3, 12, 0);
  ASSERT_FAILS(reference_verify(&pair.host, pair.result, &failure), TW_WRONG_RESULT, "guard");
  release(&pair);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_right_result_passes_and_a_wrong_corner_fails),
      cmocka_unit_test(one_dropped_step_shows_at_a_large_k),
      cmocka_unit_test(an_unwritten_element_shows_though_no_sample_lands_on_it),
      cmocka_unit_test(the_harness_sees_a_write_between_rows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
