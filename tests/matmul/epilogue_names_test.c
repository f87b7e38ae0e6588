// No name of ours reaches a caller's epilogue, and no name of theirs breaks the kernel.
#include <ctype.h>
#include <stdlib.h>

#include <tilewright/recipe.h>

#include "base/numbers.h"
#include "base/text.h"
#include "known_answer.h"
#include "sampling.h"
#include "unit.h"

#define HEAD "float epilogue(float value, uint row, uint col) "
#define BOM "\xEF\xBB\xBF"

static tw_problem problem_with(const char *source) {
  return (tw_problem){sizeof(tw_problem),       19, 21, 8, .alpha = 1, .activation = TW_RELU,
                      .epilogue_source = source};
}

// Each sum is 8.
static tw_status run_problem(const test_device *device, tw_problem problem, double right,
                             tw_error *error) {
  host_case host = blank_case(problem);
  fill_case(&host, TW_ROLE_A, 1);
  fill_case(&host, TW_ROLE_B, 1);
  const tw_status status = expect_everywhere(device, &host, right, 0, error);
  host_case_release(&host);
  return status;
}

static tw_status run_epilogue(const test_device *device, const char *source, double right,
                              tw_error *error) {
  return run_problem(device, problem_with(source), right, error);
}

static void our_macros_do_not_reach_it(void **state) {
  static const char SOURCE[] =
      "#ifndef STAGES\n#define STAGES 10\n#endif\n" HEAD "{ return value * STAGES; }";
  ASSERT_OK(run_epilogue(*state, SOURCE, 80, &failure));
}

static void it_may_be_static_inline_after_a_byte_order_mark(void **state) {
  ASSERT_OK(run_epilogue(*state, BOM "static inline " HEAD "{ return value + 1; }", 9, &failure));
  if (!is_full_run()) return;
  ASSERT_OK(run_epilogue(*state, "inline " HEAD "{ return value + 2; }", 10, &failure));
  ASSERT_OK(run_epilogue(*state, BOM "#define TWO 2\r\n" HEAD "{ return value * TWO; } // \\", 16,
                         &failure));
}

static void it_may_have_our_functions_names(void **state) {
  static const char SOURCE[] =
      "float activate(float x) { return -x; }\n"
      "float matmul(float x) { return 2 * x; }\n"
      "float reduce(float x) { return x + 1; }\n" HEAD
      "{ return reduce(matmul(activate(value))); }";
  ASSERT_OK(run_epilogue(*state, SOURCE, -15, &failure));
}

static void its_macros_do_not_reach_our_code(void **state) {
  static const char SOURCE[] =
      "#define self 1\n#define i 2\n#define place 3\n#define min(a, b) 4\n#define barrier 5\n" HEAD
      "{ return value + self + i + place + min(0, 0) + barrier; }";
  ASSERT_OK(run_epilogue(*state, SOURCE, 23, &failure));
}

// Fields of our structs, our types, and names that we call as if they were built in.
static void it_may_have_our_other_names(void **state) {
  static const char SOURCE[] =
      "typedef struct { float out, sizes; } problem;\n"
      "enum { INLINE = 1, worker, STAGE_K };\n"
      "float vload(float x) { return x + worker; }\n"
      "float swizzle(float x) { return x * STAGE_K; }\n"
      "kernel void matmul(global float *lhs) { *lhs = vload(*lhs); }\n" HEAD
      "{ problem job = {value, INLINE}; return swizzle(vload(job.out)) + job.sizes; }";
  ASSERT_OK(run_epilogue(*state, SOURCE, 31, &failure));
}

static void nothing_of_ours_comes_after_it(void **state) {
  static const char SOURCE[] = HEAD
      "{ return value + 3; }\n"
      "#define float int\n#define uint 1\n#define return\n#define epilogue\n"
      "#undef fma\n#define fma 2\n#undef clamp\n#define clamp 3\n#define LAST \\";
  ASSERT_OK(run_epilogue(*state, SOURCE, 11, &failure));
}

static void a_helper_may_call_it_before_its_definition(void **state) {
  static const char SOURCE[] =
      "float twice(float x) { return epilogue(epilogue(x, 0, 0), 0, 0); }\n"
      "extern " HEAD "{ return value - 1; }";
  ASSERT_OK(run_epilogue(*state, SOURCE, 7, &failure));
}

static void a_pasted_name_is_its_own_too(void **state) {
  static const char SOURCE[] =
      "#define GLUE(a, b) a %:%: b\nconstant float GLUE(STAGE, _K) = 5;\n"
      "// an old Mac's line\rconstant float PLANES = 2;\n" HEAD
      "{ return value * GLUE(STAGE, _K) + GLUE(PLA, NES); }";
  ASSERT_OK(run_epilogue(*state, SOURCE, 42, &failure));
}

static void with_f64_it_takes_doubles(void **state) {
  if (!test_device_has_f64(*state)) skip();
  tw_problem problem = problem_with(
      "#define RESULT 0x1p-40\n"
      "static double epilogue(double value, uint row, uint col) { return value + RESULT; }");
  problem.dtype = TW_F64;
  ASSERT_OK(run_problem(*state, problem, 8 + 0x1p-40, &failure));
}

// Appends a test of each macro that the kernel defines. Names with the prefix TW_ are reserved.
static size_t forbid_macros(const char *kernel, tw_text *source) {
  static const char DEFINE[] = "#define ";
  size_t count = 0;
  for (const char *name = kernel; (name = strstr(name, DEFINE));) {
    name += strlen(DEFINE);
    int length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_') length++;
    if (strncmp(name, "TW_", 3) == 0 || strncmp(name, "tw_", 3) == 0) continue;
    tw_text_printf(source, "#ifdef %.*s\n#error %.*s\n#endif\n", length, name, length, name);
    count++;
  }
  return count;
}

static void no_macro_of_the_kernel_is_defined_in_it(void **state) {
  const test_device *device = *state;
  const tw_problem problem = problem_with(HEAD "{ return value; }");
  tw_profile *profile = NULL;
  tw_recipe *recipe = NULL;
  ASSERT_OK(tw_profile_probe(device->id, &profile, &failure));
  ASSERT_OK(tw_recipe_create(&problem, profile, &recipe, &failure));
  tw_text source = {0};
  assert_true(forbid_macros(tw_recipe_source(recipe), &source) >= 20);
  tw_text_printf(&source, "%s", problem.epilogue_source);
  ASSERT_OK(run_epilogue(device, source.data, 8, &failure));
  free(source.data);
  tw_recipe_destroy(recipe);
  tw_profile_destroy(profile);
}

static void a_compile_error_points_at_its_own_line(void **state) {
  static const struct {
    const char *source, *place;
  } MISTAKES[] = {
      {HEAD "{\n\n  return valeu;\n}", "epilogue:3:"},
      {BOM "\r\n" HEAD "{\r\n  return value\r\n}\r\n", "epilogue:3:"},
      {HEAD "{\n  return value * STAGES;\n}", "epilogue:2:"},
      {HEAD "{\n  return activate(value).x;\n}", "epilogue:2:"},
      {"\n" HEAD "{ return value;", "epilogue:"},
      {"\n#if 1\n" HEAD "{ return value; }", "epilogue:2:"},
      {HEAD "{ return value; }\n/* never closed", "epilogue:2:"},
      {"\n\nint epilogue(int value) { return value; }", "epilogue:3:"},
      {"float epilog(float value, uint row, uint col) { return value; }", "'epilogue'"},
  };
  for (size_t nth = 0; nth < TW_COUNT(MISTAKES); nth++) {
    ASSERT_FAILS(run_epilogue(*state, MISTAKES[nth].source, 8, &failure), TW_COMPILE_FAILED,
                 MISTAKES[nth].place);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(our_macros_do_not_reach_it),
      cmocka_unit_test(it_may_be_static_inline_after_a_byte_order_mark),
      cmocka_unit_test(it_may_have_our_functions_names),
      cmocka_unit_test(its_macros_do_not_reach_our_code),
      cmocka_unit_test(it_may_have_our_other_names),
      cmocka_unit_test(nothing_of_ours_comes_after_it),
      cmocka_unit_test(a_helper_may_call_it_before_its_definition),
      cmocka_unit_test(a_pasted_name_is_its_own_too),
      cmocka_unit_test(with_f64_it_takes_doubles),
      cmocka_unit_test(no_macro_of_the_kernel_is_defined_in_it),
      cmocka_unit_test(a_compile_error_points_at_its_own_line),
  };
  return cmocka_run_group_tests(tests, test_device_setup, test_device_teardown);
}
