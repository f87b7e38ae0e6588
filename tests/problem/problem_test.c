#include "problem/problem.h"

#include <math.h>

#include "base/random.h"
#include "problem/workload.h"
#include "unit.h"

#define PROBLEM(...) ((tw_problem){.struct_size = sizeof(tw_problem), __VA_ARGS__})
#define SMALL(...) PROBLEM(.m = 3, .n = 5, .k = 64, __VA_ARGS__)
#define RESOLVED(...) resolved(SMALL(__VA_ARGS__))

static tw_problem resolved(tw_problem given) {
  tw_problem problem;
  ASSERT_OK(tw_problem_resolve(&given, &problem, &failure));
  tw_problem again;
  ASSERT_OK(tw_problem_resolve(&problem, &again, &failure));
  assert_memory_equal(&again, &problem, sizeof problem);
  return problem;
}

static void refused(const char *words, tw_problem given) {
  ASSERT_FAILS(tw_problem_resolve(&given, &given, &failure), TW_INVALID_ARGUMENT, words);
}

static tw_signature signature_of(tw_problem problem) { return tw_workload_of(&problem).signature; }

static void defaults_are_filled_in(void **state) {
  (void)state;
  const tw_problem problem =
      RESOLVED(.dtype = TW_F16, .b = {.layout = TW_COL_MAJOR, .dtype = TW_Q4_0},
               .a.batch_strides = {7, 9}, .bias_axis = TW_BIAS_PER_COL, .a_scaling.block_rows = 4);
  assert_true(problem.a.ld == 64 && problem.b.ld == 36 && problem.d.ld == 5);
  assert_true(problem.d.dtype == TW_F16 && problem.bias.dtype == TW_F16);
  assert_true(problem.batch_rank == 2 && problem.batch[0] == 1 && problem.batch[1] == 1);
  assert_true(!problem.a.batch_strides[0] && !problem.a.batch_strides[1]);
  assert_int_equal(problem.a_scaling.block_rows, 0);
  assert_int_equal(RESOLVED(.dtype = TW_I8).c.dtype, TW_I32);
  assert_int_equal(RESOLVED(.dtype = TW_I8, .a_scaling.scales.dtype = TW_F16).c.dtype, TW_F32);
  assert_int_equal(RESOLVED(.dtype = TW_E4M3).c.dtype, TW_F32);
  assert_int_equal(RESOLVED(.c.layout = TW_COL_MAJOR, .d.dtype = TW_I8).d.ld, 3);
}

static void a_newer_callers_struct_serves_unless_it_uses_new_fields(void **state) {
  (void)state;
  struct {
    tw_problem known;
    uint64_t later;
  } grown = {{sizeof grown, .m = 1}, 0};
  tw_problem problem;
  ASSERT_OK(tw_problem_resolve(&grown.known, &problem, &failure));
  grown.later = 1;
  ASSERT_FAILS(tw_problem_resolve(&grown.known, &problem, &failure), TW_INVALID_ARGUMENT,
               "sets a field");
  ASSERT_FAILS(tw_problem_resolve(NULL, &problem, &failure), TW_INVALID_ARGUMENT, "NULL");
  refused("struct_size is 0", (tw_problem){.m = 1});
  refused("struct_size is 8", (tw_problem){.struct_size = 8});
}

static void values_outside_an_enum_are_refused(void **state) {
  (void)state;
  refused("problem.dtype is 99", SMALL(.dtype = 99));
  refused("b.dtype is -1", SMALL(.b.dtype = -1));
  refused("a.layout is 101", SMALL(.a.layout = 101));
  refused("precision is 6", SMALL(.precision = 6));
  refused("activation is 5", SMALL(.activation = 5));
  refused("bias_axis is 3", SMALL(.bias_axis = 3));
  refused("b_scaling.zero_points.dtype is 40", SMALL(.b_scaling.zero_points.dtype = 40));
}

static void sizes_beyond_the_limits_are_refused(void **state) {
  (void)state;
  if (IS_64_BIT) resolved(PROBLEM(.m = TW_MAX_EXTENT, .n = 1, .k = 1));
  if (!IS_64_BIT) refused("size of a overflows", PROBLEM(.m = 1 << 15, .n = 1, .k = 1 << 14));
  refused("m is 2147000001", PROBLEM(.m = TW_MAX_EXTENT + 1));
  refused("k is", PROBLEM(.k = SIZE_MAX));
  refused("65536 x 65536", SMALL(.batch_rank = 2, .batch = {65536, 65536}));
  refused("size of a overflows", SMALL(.a.ld = SIZE_MAX / 2));
  refused("a.ld is negative, -8", SMALL(.a.ld = (size_t)-8));
  refused("b.offset is negative, -1", SMALL(.b.offset = (size_t)-1));
  refused("size of b overflows", SMALL(.b.offset = SIZE_MAX / 4));
  refused("size of bias overflows",
          SMALL(.bias_axis = TW_BIAS_PER_ROW, .bias.offset = SIZE_MAX / 2));
  refused("size of c overflows",
          SMALL(.batch_rank = 1, .batch = {5}, .c.batch_strides = {SIZE_MAX / 4 + 1}));
  resolved(PROBLEM(.dtype = TW_I8, .k = TW_MAX_INTEGER_K));
  refused("can overflow i32", PROBLEM(.dtype = TW_I8, .k = TW_MAX_INTEGER_K + 1));
}

static void a_short_leading_dimension_is_refused(void **state) {
  (void)state;
  refused("a.ld is 63, but a row of a takes 64 elements", SMALL(.a.ld = 63));
  refused("c.ld is 2, but a column of c takes 3", SMALL(.c = {.ld = 2, .layout = TW_COL_MAJOR}));
  refused("takes 68 bytes", SMALL(.a = {.ld = 64, .dtype = TW_Q8_0}));
}

static void a_field_that_would_be_ignored_is_refused(void **state) {
  (void)state;
  refused("set batch_rank to 1", SMALL(.batch = {4}));
  refused("set batch_rank to 2", SMALL(.batch_rank = 1, .batch = {1, 4}));
  refused("bias_axis is not", SMALL(.bias.dtype = TW_F32));
  refused("neither a buffer nor a dtype", SMALL(.d.ld = 8));
  refused("d.layout differs", SMALL(.d = {.layout = TW_COL_MAJOR, .dtype = TW_F16}));
}

static void types_that_cannot_meet_are_refused(void **state) {
  (void)state;
  refused("a cannot be i32", SMALL(.dtype = TW_I32));
  refused("c cannot be i4; its types are f32, f64", SMALL(.c.dtype = TW_I4));
  refused("b is f16, but f64 mixes only", SMALL(.dtype = TW_F64, .b.dtype = TW_F16));
  refused("a_scaling.scales cannot be i8", SMALL(.a_scaling.scales.dtype = TW_I8));
  refused("takes no scaling", SMALL(.dtype = TW_F64, .a_scaling.scales.dtype = TW_F32));
  refused("carry their own", SMALL(.a.dtype = TW_Q4_0, .a_scaling.scales.dtype = TW_F32));
}

static void packed_operands_are_whole_blocks(void **state) {
  (void)state;
  refused("k is 64, but a is q4_k, which comes in whole blocks of 256", SMALL(.a.dtype = TW_Q4_K));
  refused("b.layout must be TW_COL_MAJOR", SMALL(.b.dtype = TW_Q4_0));
  refused("n is 5, but b is i4", SMALL(.b.dtype = TW_I4));
  refused("even bytes", SMALL(.a = {.offset = 1, .dtype = TW_Q8_0}));
  RESOLVED(.a = {.offset = 1, .dtype = TW_MXFP4});
  refused("k is 64, but b_scaling comes in whole blocks of 48",
          SMALL(.b_scaling = {.scales.dtype = TW_F32, .block_rows = 48}));
  RESOLVED(.b_scaling = {.zero_points.dtype = TW_U8, .block_cols = 2});
}

static void an_integer_epilogue_needs_whole_scalars(void **state) {
  (void)state;
  refused("alpha is 0.5", SMALL(.dtype = TW_I8, .alpha = 0.5));
  refused("beta is 3000000000", SMALL(.dtype = TW_I8, .beta = 3e9));
  refused("alpha is nan", SMALL(.dtype = TW_I8, .alpha = NAN));
  RESOLVED(.dtype = TW_I8, .alpha = 0.5, .c.dtype = TW_I8);
}

static void racing_outputs_are_refused_and_interleaved_heads_are_not(void **state) {
  (void)state;
  refused("c.batch_strides[0] is 0", SMALL(.batch_rank = 1, .batch = {2}));
  refused("is 14, but must step over 15",
          SMALL(.batch_rank = 1, .batch = {2}, .c.batch_strides = {14}));
  refused("d.ld is 9", SMALL(.batch_rank = 1, .batch = {2},
                             .d = {.ld = 9, .dtype = TW_F16, .batch_strides = {5}}));
  RESOLVED(.batch_rank = 2, .batch = {2, 4}, .c = {.ld = 20, .batch_strides = {60, 5}});
  RESOLVED(.batch_rank = 1, .batch = {2}, .d = {.dtype = TW_F32, .batch_strides = {15}});
}

static void no_accepted_output_holds_an_element_twice(void **state) {
  (void)state;
  uint64_t random = 1;
  int accepted = 0;
  for (int round = 0; round < 20000; round++) {
    size_t r[7];
    for (int nth = 0; nth < 7; nth++)
      r[nth] = nth < 4 ? 1 + tw_random(&random) % 3 : tw_random(&random) % 20;
    tw_problem problem = PROBLEM(.m = r[0], .n = r[1], .batch_rank = 2, .batch = {r[2], r[3]},
                                 .c = {.ld = r[1] + r[4], .batch_strides = {r[5], r[6]}});
    if (tw_problem_resolve(&problem, &problem, NULL) != TW_OK) continue;
    accepted++;
    int writes[128] = {0};
    for (size_t at = 0; at < r[0] * r[1] * r[2] * r[3]; at++) {
      const size_t batch = at / r[1] / r[0];
      const size_t start = batch / r[3] * r[5] + batch % r[3] * r[6];
      assert_int_equal(writes[start + at / r[1] % r[0] * (r[1] + r[4]) + at % r[1]]++, 0);
    }
  }
  assert_in_range(accepted, 5000, 15000);
}

static void assert_span(tw_problem problem, tw_role role, size_t begin, size_t end) {
  tw_span spans[TW_ROLE_COUNT];
  tw_problem_spans(&problem, spans);
  assert_int_equal(spans[role].begin_byte, begin);
  assert_int_equal(spans[role].end_byte, end);
}

static void a_span_is_just_what_the_call_touches(void **state) {
  (void)state;
  assert_span(RESOLVED(.alpha = 1, .a = {.offset = 2, .ld = 70}), TW_ROLE_A, 8, (2 + 140 + 64) * 4);
  assert_span(RESOLVED(.alpha = 1, .a.dtype = TW_U2), TW_ROLE_A, 0, 48);
  assert_span(RESOLVED(.alpha = 0), TW_ROLE_B, 0, 0);
  assert_span(RESOLVED(.beta = 0), TW_ROLE_C, 0, 0);
  assert_span(RESOLVED(.beta = 0), TW_ROLE_D, 0, 60);
  assert_span(RESOLVED(.batch_rank = 1), TW_ROLE_D, 0, 0);
  assert_span(RESOLVED(.bias_axis = TW_BIAS_PER_ROW), TW_ROLE_BIAS, 0, 12);
  assert_span(RESOLVED(.alpha = 1,
                       .b_scaling = {.scales.dtype = TW_F16, .block_rows = 32, .block_cols = 2}),
              TW_ROLE_B_SCALES, 0, 2 * 3 * 2);
}

static bool is_noop(tw_problem problem) { return tw_problem_is_noop(&problem); }

static void only_a_call_that_changes_nothing_is_a_noop(void **state) {
  (void)state;
  assert_true(is_noop(RESOLVED(.beta = 1)));
  assert_true(is_noop(resolved(PROBLEM(.m = 2, .k = 2, .alpha = 1))));
  assert_false(is_noop(RESOLVED(.alpha = 1, .beta = 1)));
  assert_false(is_noop(RESOLVED(.beta = 1, .activation = TW_RELU)));
  assert_false(is_noop(RESOLVED(.beta = 1, .d.dtype = TW_F16)));
}

static void alignment_covers_offset_pitch_and_batch_strides(void **state) {
  (void)state;
  assert_int_equal(signature_of(RESOLVED(.a.offset = 64)).operands[0].alignment, 16);
  assert_int_equal(signature_of(RESOLVED(.a.offset = 2)).operands[0].alignment, 8);
  assert_int_equal(signature_of(RESOLVED(.dtype = TW_F16)).operands[1].alignment, 2);
  assert_int_equal(signature_of(RESOLVED(.c.ld = 6, .d = {.ld = 8, .dtype = TW_F32})).out.alignment,
                   8);
  const tw_problem batch =
      RESOLVED(.batch_rank = 1, .batch = {2}, .a.batch_strides = {193}, .c.batch_strides = {15});
  assert_int_equal(signature_of(batch).operands[0].alignment, 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(defaults_are_filled_in),
      cmocka_unit_test(a_newer_callers_struct_serves_unless_it_uses_new_fields),
      cmocka_unit_test(values_outside_an_enum_are_refused),
      cmocka_unit_test(sizes_beyond_the_limits_are_refused),
      cmocka_unit_test(a_short_leading_dimension_is_refused),
      cmocka_unit_test(a_field_that_would_be_ignored_is_refused),
      cmocka_unit_test(types_that_cannot_meet_are_refused),
      cmocka_unit_test(packed_operands_are_whole_blocks),
      cmocka_unit_test(an_integer_epilogue_needs_whole_scalars),
      cmocka_unit_test(racing_outputs_are_refused_and_interleaved_heads_are_not),
      cmocka_unit_test(no_accepted_output_holds_an_element_twice),
      cmocka_unit_test(a_span_is_just_what_the_call_touches),
      cmocka_unit_test(only_a_call_that_changes_nothing_is_a_noop),
      cmocka_unit_test(alignment_covers_offset_pitch_and_batch_strides),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
