// What complex problems refuse, and complex numbers on the host.
#include <string.h>

#include <tilewright/dtype.h>
#include <tilewright/reference.h>

#include "cache/tuning_entry.h"
#include "problem/problem.h"
#include "unit.h"

static tw_problem complex_problem(void) {
  tw_problem problem = tw_problem_of(2, 3, 4);
  problem.dtype = TW_C64;
  return problem;
}

#define ASSERT_REFUSED(change, words)                                                           \
  do {                                                                                          \
    tw_problem problem = complex_problem();                                                     \
    change;                                                                                     \
    ASSERT_FAILS(tw_problem_resolve(&problem, &problem, &failure), TW_INVALID_ARGUMENT, words); \
  } while (0)

static void what_makes_no_sense_is_refused(void **state) {
  (void)state;
  ASSERT_REFUSED(problem.activation = TW_RELU, "an activation takes real numbers, not c64");
  ASSERT_REFUSED(problem.epilogue_source = "", "epilogue_source takes real numbers");
  ASSERT_REFUSED(problem.b_scaling.scales.dtype = TW_F32, "a product in c64 takes no scaling");
  ASSERT_REFUSED(problem.b.dtype = TW_F32, "b is f32, but a is c64");
  ASSERT_REFUSED(problem.d.dtype = TW_C128, "d is c128, but a is c64");
  ASSERT_REFUSED(problem.k = TW_MAX_EXTENT / 2 + 1,
                 IS_64_BIT ? "k is 1073500001, above the limit" : "size of a overflows");
  ASSERT_REFUSED((problem.dtype = TW_F32, problem.beta_imaginary = 1), "beta_imaginary is set");
}

static void real_numbers_become_complex_but_not_the_reverse(void **state) {
  (void)state;
  const int8_t whole[] = {3, -4};
  float narrow[4];
  double wide[4];
  ASSERT_OK(tw_convert(TW_I8, whole, TW_C64, narrow, 2, &failure));
  assert_memory_equal(narrow, ((float[]){3, 0, -4, 0}), sizeof narrow);
  narrow[3] = 5;
  ASSERT_OK(tw_convert(TW_C64, narrow, TW_C128, wide, 2, &failure));
  assert_memory_equal(wide, ((double[]){3, 0, -4, 5}), sizeof wide);
  tw_error error;
  assert_int_equal(tw_convert(TW_C64, narrow, TW_F64, wide, 2, &error), TW_INVALID_ARGUMENT);
  wide[3] = 1e300;
  assert_int_equal(tw_convert(TW_C128, wide, TW_C64, narrow, 2, &error), TW_INVALID_ARGUMENT);
  assert_non_null(strstr(error.message, "element 1 "));
}

static void the_reference_checks_both_parts(void **state) {
  (void)state;
  tw_problem problem = complex_problem();
  problem.m = problem.n = problem.k = 1;
  problem.conjugate_b = true;
  tw_reference *data = NULL;
  ASSERT_OK(tw_reference_create(&problem, TW_FILL_RANDOM, 1, &data, &failure));
  const float *a = tw_reference_data(data, TW_ROLE_A, NULL);
  const float *b = tw_reference_data(data, TW_ROLE_B, NULL);
  float result[] = {a[0] * b[0] + a[1] * b[1], a[1] * b[0] - a[0] * b[1]};
  ASSERT_OK(tw_reference_check(data, result, 1, NULL, &failure));
  result[1] += 1e-3F;
  assert_int_equal(tw_reference_check(data, result, 1, NULL, NULL), TW_WRONG_RESULT);
  tw_reference_destroy(data);
}

static void a_tuning_entry_is_in_the_callers_terms(void **state) {
  (void)state;
  tw_problem problem = complex_problem();
  ASSERT_OK(tw_problem_resolve(&problem, &problem, &failure));
  const tw_workload workload = tw_workload_of(&problem);
  const tw_tuning_entry entry = tw_tuning_entry_of(&workload, &(tw_pins){0});
  assert_int_equal(entry.class.dtypes[0], TW_C64);
  assert_memory_equal(entry.shape, ((uint32_t[]){2, 3, 4, 1}), sizeof entry.shape);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_makes_no_sense_is_refused),
      cmocka_unit_test(real_numbers_become_complex_but_not_the_reverse),
      cmocka_unit_test(the_reference_checks_both_parts),
      cmocka_unit_test(a_tuning_entry_is_in_the_callers_terms),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
