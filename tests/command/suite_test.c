#include "options/suite.h"

#include <stdlib.h>

#include "base/text.h"
#include "common/numbers.h"
#include "unit.h"

static const problem_spec NO_DEFAULTS;

static tw_status parse(const char *text, suite *parsed, tw_error *error) {
  return suite_parse(text, &NO_DEFAULTS, parsed, error);
}

static void assert_row(const problem_spec *row, const char *expected) {
  char text[SPEC_TEXT_CAPACITY];
  spec_format(row, text);
  assert_string_equal(text, expected);
}

static void a_file_reads_the_same_however_it_was_typed(void **state) {
  (void)state;
  static const char *const VARIANTS[] = {
      "8x16x32 nt 4 dtype=f16 config=planes=2,tile=register\n1x2x3 tn\n",
      "8x16x32 nt 4 dtype=f16 config=planes=2,tile=register\r\n1x2x3 tn",
      "8x16x32 nt 4 dtype=f16 config=planes=2,tile=register\r1x2x3 tn\r",
      "\xEF\xBB\xBF"
      "8X16X32 NT 4 DTYPE=F16 Config=Planes=2,TILE=Register\n1x2x3 Tn\n",
      "# two\n\n 8 x 16 x 32\tnt  4 dtype = f16 config = planes=2 , tile=register # a\n1x2x3 tn "
      "\n\n",
      "8\u00D716\u00D732\u00A0nt 4 dtype=f16 config=planes=2,tile=register\n1 \u00D7 2x3 tn\n",
  };
  for (size_t nth = 0; nth < COUNT(VARIANTS); nth++) {
    suite parsed;
    ASSERT_OK(parse(VARIANTS[nth], &parsed, &failure));
    assert_int_equal(parsed.count, 2);
    assert_row(&parsed.rows[0], "8x16x32 nt 4 dtype=f16");
    assert_int_equal(parsed.rows[0].config_count, 1);
    assert_string_equal(parsed.rows[0].configs[0], "planes=2,tile=register");
    assert_row(&parsed.rows[1], "1x2x3 tn");
    suite_release(&parsed);
  }
}

static void every_word_comes_back_as_it_was_written(void **state) {
  (void)state;
  const char *line =
      "1x64x256 nt 2 dtype=bf16 out-dtype=f32 rhs-format=i4 scale-block=32 zero-points=i8 "
      "precision=tf32x3 bias=col activation=gelu-tanh";
  suite parsed;
  ASSERT_OK(parse(line, &parsed, &failure));
  assert_row(&parsed.rows[0], line);
  const tw_problem problem = spec_problem(&parsed.rows[0], 0);
  assert_int_equal(problem.b.layout, TW_COL_MAJOR);
  assert_int_equal(problem.b.batch_strides[0], 64 * 256 / 2);
  assert_int_equal(problem.b_scaling.block_rows, 32);
  assert_int_equal(problem.b_scaling.zero_points.dtype, TW_I8);
  assert_int_equal(problem.precision, TW_PRECISION_TF32X3);
  assert_int_equal(problem.bias_axis, TW_BIAS_PER_COL);
  assert_int_equal(problem.activation, TW_GELU_TANH);
  suite_release(&parsed);
}

static void scales_are_blocks_of_the_operands_own_rows_and_columns(void **state) {
  (void)state;
  static const struct {
    const char *line;
    uint32_t blocks[4];
  } CASES[] = {
      {"8x8x256 nt lhs-scales=1x128 rhs-scales=128x64", {1, 128, 128, 64}},
      {"8x8x256 nt lhs-scales=row rhs-scales=col", {1, 0, 0, 1}},
      {"8x8x256 nt rhs-format=i8 lhs-scales=tensor rhs-scales=tensor", {0, 0, 0, 0}},
  };
  suite parsed;
  for (size_t nth = 0; nth < COUNT(CASES); nth++) {
    ASSERT_OK(suite_parse(CASES[nth].line, &(problem_spec){.scale_block = 32}, &parsed, &failure));
    assert_row(&parsed.rows[0], CASES[nth].line);
    const tw_problem problem = spec_problem(&parsed.rows[0], 0);
    const tw_scaling *a = &problem.a_scaling, *b = &problem.b_scaling;
    const uint32_t blocks[] = {a->block_rows, a->block_cols, b->block_rows, b->block_cols};
    assert_memory_equal(blocks, CASES[nth].blocks, sizeof blocks);
    assert_int_equal(a->scales.dtype, TW_F32);
    assert_int_equal(b->scales.dtype, TW_F32);
    suite_release(&parsed);
  }
}

static void a_line_overrides_the_command_line(void **state) {
  (void)state;
  const problem_spec defaults = {.dtype = TW_F16, .configs = {"planes=8"}, .config_count = 1};
  const char *text = "1x1x1 nn\n2x2x2 nn dtype=f64 config=default config=planes=2\n";
  suite parsed;
  ASSERT_OK(suite_parse(text, &defaults, &parsed, &failure));
  assert_row(&parsed.rows[0], "1x1x1 nn dtype=f16");
  assert_string_equal(spec_problem(&parsed.rows[0], 0).config, "planes=8");
  assert_row(&parsed.rows[1], "2x2x2 nn dtype=f64");
  assert_int_equal(spec_variant_count(&parsed.rows[1]), 2);
  assert_null(spec_problem(&parsed.rows[1], 0).config);
  assert_string_equal(spec_problem(&parsed.rows[1], 1).config, "planes=2");
  suite_release(&parsed);
}

static void a_bad_line_is_refused_with_its_number(void **state) {
  (void)state;
  static const char *const CASES[][2] = {
      {"# a\n\n1x1x1 nn\n8x8 nn\n", "line 4: shape \"8x8\""},
      {"8x8x8x8 nn", "shape"},
      {"0x8x8 nn", "shape"},
      {"8x8x99999999999999999999 nn", "shape"},
      {"8x8x8", "a layout must follow"},
      {"8x8x4 096 nn", "unknown layout \"096\""},
      {"8x8x8 nn 10 000", "\"000\" is not of the form key=value"},
      {"8x8x8 nn 10,000", "batch \"10,000\""},
      {"8x8x8 nn -1", "batch \"-1\""},
      {"8x8x8 nn dtype=f128", "unknown dtype \"f128\""},
      {"8x8x8 nn planes=2", "unknown word \"planes=\""},
      {"8x8x8 nn lhs-scales=col", "is not tensor, row, or"},
      {"8x8x8 nn rhs-scales=0x8", "is not tensor, col, or"},
      {"8x8x8 nn rhs-scales=128", "rhs-scales \"128\""},
      {"# nothing\n", "0 problems"},
  };
  suite parsed;
  for (size_t nth = 0; nth < COUNT(CASES); nth++) {
    ASSERT_FAILS(parse(CASES[nth][0], &parsed, &failure), TW_INVALID_ARGUMENT, CASES[nth][1]);
  }
  ASSERT_FAILS(parse("8x8x8 nn config=plains=2", &parsed, &failure), TW_INVALID_CONFIG, "plains");
}

static void a_suite_holds_up_to_its_stated_limit(void **state) {
  (void)state;
  tw_text text = {0};
  for (int row = 0; row < MAX_SUITE_ROWS; row++) tw_text_printf(&text, "1x1x1 nn\n");
  suite parsed;
  ASSERT_OK(parse(text.data, &parsed, &failure));
  assert_int_equal(parsed.count, MAX_SUITE_ROWS);
  suite_release(&parsed);
  tw_text_printf(&text, "1x1x1 nn\n");
  ASSERT_FAILS(parse(text.data, &parsed, &failure), TW_INVALID_ARGUMENT, "10001 problems");
  free(text.data);
}

static void the_shipped_suites_parse(void **state) {
  (void)state;
  static const char *const PATHS[] = {"tools/suites/shapes.txt", "tools/suites/hard.txt",
                                      "tools/cli/selftest/selftest.txt"};
  for (size_t nth = 0; nth < COUNT(PATHS); nth++) {
    suite parsed;
    ASSERT_OK(suite_load(PATHS[nth], &NO_DEFAULTS, &parsed, &failure));
    assert_true(parsed.count >= 28);
    suite_release(&parsed);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_file_reads_the_same_however_it_was_typed),
      cmocka_unit_test(every_word_comes_back_as_it_was_written),
      cmocka_unit_test(scales_are_blocks_of_the_operands_own_rows_and_columns),
      cmocka_unit_test(a_line_overrides_the_command_line),
      cmocka_unit_test(a_bad_line_is_refused_with_its_number),
      cmocka_unit_test(a_suite_holds_up_to_its_stated_limit),
      cmocka_unit_test(the_shipped_suites_parse),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
