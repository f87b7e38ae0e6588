// The differential test can fail: for each kind of error, and when too little runs.
#include <float.h>
#include <stdlib.h>

#include "judge.h"
#include "known_answer.h"
#include "run.h"
#include "scratch.h"
#include "unit.h"

// Each element of A, of B and of B's scales is the same.
typedef struct example {
  tw_problem problem;
  double a, b, scale;
} example;

static tw_status judge_value(example given, double value, tw_error *error) {
  given.problem.m = given.problem.n = 2;
  given.problem.k = given.problem.k ? given.problem.k : 1;
  given.problem.alpha = 1;
  const subject kernel = {.problem = given.problem};
  host_case host = blank_case(given.problem);
  fill_case(&host, TW_ROLE_A, given.a);
  fill_case(&host, TW_ROLE_B, given.b);
  fill_case(&host, TW_ROLE_B_SCALES, given.scale);
  fill_case(&host, TW_ROLE_C, value);
  tally counts = {0};
  const tw_status status =
      judge_output(&kernel, &host, host.arrays[TW_ROLE_C].bytes, &counts, error);
  assert_int_equal(counts.elements, 4);
  host_case_release(&host);
  return status;
}

#define PAIR(lhs, rhs, out) .a.dtype = (lhs), .b.dtype = (rhs), .c.dtype = (out)
#define F32S PAIR(TW_F32, TW_F32, TW_F32)
#define SCALED PAIR(TW_F16, TW_I8, TW_F32), .k = 64, .b_scaling.scales.dtype = TW_F32

static void each_kind_of_product_passes_when_right_and_fails_when_just_wrong(void **state) {
  (void)state;
  static const struct {
    example given;
    double right, wrong;
  } VERDICTS[] = {
      {{{F32S}, 1, 1}, 1 + 0x1p-23, 1 + 0x1p-19},
      {{{F32S}, 0x1p-100, 0x1p-40}, 0x1p-140, 0},
      {{{F32S}, INFINITY, 0}, NAN, 0},
      {{{F32S, .activation = TW_GELU}, 1, 1}, 0.8413447, 0.841192},
      {{{F32S, .activation = TW_RELU}, -INFINITY, 1}, 0, NAN},
      {{{PAIR(TW_F64, TW_F64, TW_F64)}, 1, 1}, 1 + 0x1p-52, 1 + 0x1p-48},
      {{{PAIR(TW_F16, TW_F16, TW_F16)}, 3, 683.5}, 2050, 2052},
      {{{F32S, .precision = TW_PRECISION_TF32}, 1.00097, 1.00097}, 1.00195, 1},
      {{{F32S, .precision = TW_PRECISION_TF32}, NAN, 1}, NAN, INFINITY},
      {{{F32S, .precision = TW_PRECISION_TF32X3}, FLT_MAX, FLT_MAX}, INFINITY, NAN},
      {{{F32S, .precision = TW_PRECISION_TF32X3}, 1, 1}, 1 + 0x1p-20, 1 + 0x1p-17},
      {{{PAIR(TW_E4M3, TW_E5M2, TW_F32), .k = 4}, 1, 1}, 4 - 0x1p-10, 3.99},
      {{{PAIR(TW_U8, TW_I8, TW_I32), .k = 4099}, 255, 127}, 132746115, 132746112},
      {{{SCALED}, 1000, 100, 1e-10}, 6.4e-4, 6.401e-4},
      {{{SCALED}, 1000, 100, 1e30}, 6.4e36, INFINITY},
      {{{SCALED}, 1000, 100, 1e35}, NAN, FLT_MAX},
  };
  for (size_t nth = 0; nth < TW_COUNT(VERDICTS); nth++) {
    ASSERT_OK(judge_value(VERDICTS[nth].given, VERDICTS[nth].right, &failure));
    ASSERT_FAILS(judge_value(VERDICTS[nth].given, VERDICTS[nth].wrong, &failure), TW_WRONG_RESULT,
                 "4 of 4 are wrong");
  }
}

static void a_byte_written_outside_the_output_fails(void **state) {
  (void)state;
  const subject kernel = {.problem = {.m = 2, .n = 2, .k = 1, .alpha = 1, F32S}};
  host_case host = blank_case(kernel.problem);
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_C; role++) fill_case(&host, role, 1);
  const case_array *c = &host.arrays[TW_ROLE_C];
  uint8_t *output = memcpy(test_allocate(c->size), c->bytes, c->size);
  output[c->start + 2 * sizeof(float)] ^= 1;
  ASSERT_FAILS(judge_output(&kernel, &host, output, &(tally){0}, &failure), TW_WRONG_RESULT,
               "guard");
  free(output);
  host_case_release(&host);
}

static void a_kernel_that_rounds_in_secret_fails(void **state) {
  (void)state;
  tally counts = {0};
  runner self = {{"differential", .cases = 6},
                 .cache_dir = scratch_path("cache"),
                 .tuning_file = scratch_path("tuning"),
                 .counts = &counts};
  ASSERT_OK(test_device_open(&self.device, NULL, &failure));
  subject kernel = {.problem = {F32S},
                    .alignments = {16, 16, 16},
                    .pins = "tile=vecmat,loader=sync-full-cyclic,stage_dtype=f16"};
  run_kernel(&self, &kernel, 0);
  assert_int_equal(counts.failed_kernels, 1);
  assert_true(counts.wrong_cases >= 3);
  assert_false(report_tally(&counts, 6));

  counts = (tally){0};
  kernel.pinned_stage = TW_F16;
  run_kernel(&self, &kernel, 0);
  assert_true(report_tally(&counts, 6));
  test_device_close(&self.device);
}

static void a_run_that_compares_too_little_fails(void **state) {
  (void)state;
  tally counts = {
      .kernels_drawn = 8, .kernels = 8, .cases = 80, .elements = 90000, .tight_elements = 80000};
  assert_true(report_tally(&counts, 10));
  assert_false(report_tally(&counts, 20));
  counts.kernels = 6;
  assert_false(report_tally(&counts, 10));
  counts.kernels = 8;
  counts.tight_elements = 100;
  assert_false(report_tally(&counts, 10));
  assert_false(report_tally(&(tally){0}, 10));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_kind_of_product_passes_when_right_and_fails_when_just_wrong),
      cmocka_unit_test(a_byte_written_outside_the_output_fails),
      SCRATCH_TEST(a_kernel_that_rounds_in_secret_fails),
      cmocka_unit_test(a_run_that_compares_too_little_fails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
