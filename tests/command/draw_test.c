#include "options/draw.h"

#include <string.h>

#include "common/numbers.h"
#include "options/choices.h"
#include "unit.h"

enum { MANY = 3000 };

static const problem_spec NOTHING_FIXED;

static suite draw(size_t count, uint64_t seed, bool is_cpu, const problem_spec *fixed) {
  suite drawn;
  ASSERT_OK(suite_draw(count, seed, is_cpu, fixed, &drawn, &failure));
  return drawn;
}

static void assert_row(const problem_spec *row, const char *expected) {
  char text[SPEC_TEXT_CAPACITY];
  spec_format(row, text);
  assert_string_equal(text, expected);
}

static void assert_share(size_t count, size_t numerator, size_t denominator) {
  const size_t expected = MANY * numerator / denominator;
  assert_in_range(count, expected - expected / 5, expected + expected / 5);
}

// Published figures name their seeds.
static void a_seed_always_gives_the_same_problems(void **state) {
  (void)state;
  for (size_t count = 2; count <= 20; count += 18) {
    suite gpu = draw(count, 0, false, &NOTHING_FIXED), cpu = draw(count, 7, true, &NOTHING_FIXED);
    assert_row(&gpu.rows[0], "5589x8x264 nt dtype=f16");
    assert_row(&gpu.rows[1], "640x17601x242 nn");
    assert_row(&cpu.rows[1], "64x2624x2944 nn");
    suite_release(&gpu);
    suite_release(&cpu);
  }
}

static void every_problem_is_within_the_limits(void **state) {
  (void)state;
  for (int is_cpu = 0; is_cpu <= 1; is_cpu++) {
    suite drawn = draw(MANY, 2, is_cpu, &NOTHING_FIXED);
    size_t tiny = 0, odd = 0, huge = 0;
    for (const problem_spec *row = drawn.rows; row < drawn.rows + MANY; row++) {
      const uint64_t m = row->m, n = row->n, k = row->k, batch = MAX(row->batch, 1);
      assert_in_range(2 * m * n * k * batch, is_cpu ? 2e6 : 2e7, is_cpu ? 4e9 : 3e11);
      assert_in_range((m * k + k * n + m * n) * batch, 1, 1e8);
      const uint64_t extents[] = {m, n, k};
      for (const uint64_t *extent = extents; extent < extents + 3; extent++) {
        if (*extent > 8) assert_in_range(*extent, 24, 20000);
        if (row->dtype == TW_I8) assert_int_equal(*extent % 16, 0);
        tiny += *extent <= 8;
        odd += *extent > 8 && *extent % 2;
        huge += *extent > 10000;
      }
    }
    assert_in_range(tiny, MANY / 20, MANY / 2);
    assert_in_range(odd, MANY / 4, MANY / 2);
    assert_in_range(huge, MANY / 20, MANY / 2);
    suite_release(&drawn);
  }
}

static void types_layouts_and_batches_come_in_their_shares(void **state) {
  (void)state;
  static const tw_dtype TYPES[] = {TW_F32, TW_F16, TW_BF16, TW_F64, TW_I8};
  static const size_t FIFTEENTHS[2][5] = {{5, 4, 3, 2, 1}, {10, 0, 0, 5, 0}};
  for (int is_cpu = 0; is_cpu <= 1; is_cpu++) {
    suite drawn = draw(MANY, 3, is_cpu, &NOTHING_FIXED);
    size_t types[COUNT(TYPES)] = {0}, tf32 = 0, tn = 0, dozens = 0, larger = 0;
    for (const problem_spec *row = drawn.rows; row < drawn.rows + MANY; row++) {
      for (size_t nth = 0; nth < COUNT(TYPES); nth++) types[nth] += row->dtype == TYPES[nth];
      tf32 += row->precision == TW_PRECISION_TF32;
      tn += strcmp(row->layout, "tn") == 0;
      dozens += row->batch == 12;
      larger += row->batch == 96;
    }
    for (size_t nth = 0; nth < COUNT(TYPES); nth++) {
      assert_share(types[nth], FIFTEENTHS[is_cpu][nth], 15);
    }
    assert_share(tf32, !is_cpu, 15);
    assert_share(tn, 1, 4);
    assert_share(dozens, 1, 8);
    assert_share(larger, 1, 8);
    suite_release(&drawn);
  }
}

static void what_is_given_is_not_drawn(void **state) {
  (void)state;
  const problem_spec half = {.dtype = TW_F16, .layout = "tn"}, full = {.has_precision = true};
  const problem_spec tf32 = {.precision = TW_PRECISION_TF32}, weights = {.rhs_format = TW_Q4_K};
  suite draws[] = {draw(100, 4, false, &NOTHING_FIXED), draw(100, 4, false, &half),
                   draw(100, 4, false, &full), draw(100, 4, false, &tf32),
                   draw(100, 4, false, &weights)};
  for (size_t nth = 0; nth < 100; nth++) {
    const problem_spec *free_row = &draws[0].rows[nth], *half_row = &draws[1].rows[nth];
    assert_int_equal(half_row->dtype, TW_F16);
    assert_int_equal(half_row->precision, TW_PRECISION_FULL);
    assert_string_equal(half_row->layout, "tn");
    if (free_row->dtype != TW_I8) assert_int_equal(half_row->k, free_row->k);
    assert_int_equal(draws[2].rows[nth].dtype, free_row->dtype);
    assert_int_equal(draws[2].rows[nth].precision, TW_PRECISION_FULL);
    assert_int_equal(spec_dtype(&draws[3].rows[nth]), TW_F32);
    assert_int_equal(draws[3].rows[nth].precision, TW_PRECISION_TF32);
    const tw_problem problem = spec_problem(&draws[4].rows[nth], 0);
    size_t size = 0;
    ASSERT_OK(tw_problem_buffer_size(&problem, TW_ROLE_B, &size, &failure));
  }
  for (size_t nth = 0; nth < COUNT(draws); nth++) suite_release(&draws[nth]);
}

static void a_batch_that_no_shape_fits_is_refused(void **state) {
  (void)state;
  const problem_spec fixed = {.batch = 1000000000};
  suite drawn;
  ASSERT_FAILS(suite_draw(1, 1, true, &fixed, &drawn, &failure), TW_INVALID_ARGUMENT, "--batch");
}

static void a_device_without_f64_gets_the_other_rows(void **state) {
  (void)state;
  options given = {.random = 50, .seed.value = 5};
  const device_kind phone = {.has_f64 = false};
  suite all = draw(50, 5, false, &NOTHING_FIXED), kept;
  ASSERT_OK(draw_problems(&given, phone, &kept, &failure));
  size_t count = 0;
  for (const problem_spec *row = all.rows; row < all.rows + all.count; row++) {
    if (row->dtype != TW_F64) assert_int_equal(kept.rows[count++].m, row->m);
  }
  assert_int_equal(kept.count, count);
  assert_true(count < all.count);
  suite_release(&all);
  suite_release(&kept);
  given.spec.dtype = TW_F64;
  ASSERT_FAILS(draw_problems(&given, phone, &kept, &failure), TW_UNSUPPORTED, "f64");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_seed_always_gives_the_same_problems),
      cmocka_unit_test(every_problem_is_within_the_limits),
      cmocka_unit_test(types_layouts_and_batches_come_in_their_shares),
      cmocka_unit_test(what_is_given_is_not_drawn),
      cmocka_unit_test(a_batch_that_no_shape_fits_is_refused),
      cmocka_unit_test(a_device_without_f64_gets_the_other_rows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
