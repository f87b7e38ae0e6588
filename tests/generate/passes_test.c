// Each pass over a kernel's text, on small texts of its own.
#include <stdlib.h>

#include "base/numbers.h"
#include "generate/callers_epilogue.h"
#include "generate/definitions.h"
#include "generate/idle_calls.h"
#include "generate/link.h"
#include "generate/specialise.h"
#include "unit.h"

typedef void (*text_pass)(const tw_text *from, tw_text *to);

// The caller frees it.
static char *after(text_pass pass, const char *before) {
  tw_text from = {0};
  tw_text to = {0};
  tw_text_printf(&from, "%s", before);
  tw_text_append(&to, "", 0);
  pass(&from, &to);
  assert_false(to.failed);
  free(from.data);
  return to.data;
}

static void assert_gives(text_pass pass, const char *before, const char *expected) {
  char *got = after(pass, before);
  assert_string_equal(got, expected);
  free(got);
}

static void assert_keeps(text_pass pass, const char *text) { assert_gives(pass, text, text); }

static void assert_has(text_pass pass, const char *before, const char *part) {
  char *got = after(pass, before);
  if (!strstr(got, part)) fail_msg("no \"%s\" in:\n%s", part, got);
  free(got);
}

static void tokens_pass_over_comments_and_keep_quotations_whole(void **state) {
  (void)state;
  static const char *const TOKENS[] = {"a_1", "\"b\\\" // c\"", "'\"'", "0x1f", "-", ">", "\"open"};
  tw_slice rest = tw_slice_of("a_1 /* x\n */ \"b\\\" // c\" // y\n'\"' \\\n 0x1f-> \"open");
  for (size_t nth = 0; nth < TW_COUNT(TOKENS); nth++)
    assert_true(tw_take_token(&rest, TOKENS[nth]));
  assert_int_equal(tw_next_token(&rest).length, 0);
  rest = tw_slice_of("#define A \\\n  1\nlast");
  assert_true(tw_token_is(tw_next_line(&rest), "#define A \\\n  1\n"));
  assert_true(tw_token_is(tw_next_line(&rest), "last"));
}

#define NUMBERS "#define ZERO 0\n#define TWO 2\n"
#define EITHER(condition) NUMBERS "#if " condition "\nyes\n#else\nno\n#endif\n"
// The compiler of this file says what each should give.
#define ASSERT_SETTLES(condition) \
  assert_gives(tw_specialise, EITHER(#condition), (condition) ? NUMBERS "yes\n" : NUMBERS "no\n")

static void conditions_on_constants_are_settled_as_c_does(void **state) {
  (void)state;
  enum { ZERO, TWO = 2 };
  ASSERT_SETTLES(TWO);
  ASSERT_SETTLES(!TWO);
  ASSERT_SETTLES(!ZERO);
  ASSERT_SETTLES(TWO != 2);
  ASSERT_SETTLES(TWO < 2);
  ASSERT_SETTLES(TWO <= 2);
  ASSERT_SETTLES(TWO > 1);
  ASSERT_SETTLES(ZERO >= 1);
  ASSERT_SETTLES(TWO > 1 && ZERO == 1);
  ASSERT_SETTLES(ZERO == 1 || TWO == 2);
  assert_gives(tw_specialise, EITHER("TWO || TWO && ZERO"), NUMBERS "yes\n");
  assert_gives(tw_specialise, EITHER("ZERO && TWO || ZERO"), NUMBERS "no\n");
}

static void other_conditions_are_left_to_the_driver(void **state) {
  (void)state;
  static const char *const TEXTS[] = {
      EITHER("TWO % 1"),     EITHER("TWO + 2"),       EITHER("ZERO * 1"),    EITHER("TWO & 1"),
      EITHER("ZERO | !TWO"), EITHER("TWO >> 2"),      EITHER("(ZERO)"),      EITHER("UNKNOWN"),
      EITHER("defined(X)"),  EITHER("TWO == 2 == 2"), EITHER("TWO ? 0 : 1"),
  };
  for (size_t nth = 0; nth < TW_COUNT(TEXTS); nth++) assert_keeps(tw_specialise, TEXTS[nth]);
}

static void only_the_first_branch_that_holds_stays(void **state) {
  (void)state;
  assert_gives(tw_specialise, "#if 0\na\n#elif 1\nb\n#elif 1\nc\n#elif X\nd\n#else\ne\n#endif\n",
               "b\n");
  assert_gives(tw_specialise, "#if 0\n#if 0\n#elif X\na\n#endif\n#else\nb\n#endif\n", "b\n");
  assert_gives(tw_specialise, "#ifdef X\n#if 0\na\n#endif\n#else\nb\n#endif\n",
               "#ifdef X\n#else\nb\n#endif\n");
}

static void a_macro_that_the_driver_may_skip_is_no_constant(void **state) {
  (void)state;
  assert_gives(tw_specialise, "#ifdef X\n#if 1\n#define A b\n#endif\n#endif\nA\n",
               "#ifdef X\n#define A b\n#endif\nA\n");
}

static void what_cannot_be_settled_safely_is_an_error(void **state) {
  (void)state;
  static const char *const TEXTS[] = {
      "#if 0\n#elif defined(X)\n#endif\n",
      "#define A 1\n#undef A\n",
      "#define A 1\n#define A 2\n",
      "#if 1\n",
      "#endif\n",
      "#if 1\n#if 1\n#if 1\n#if 1\n#if 1\n#if 1\n#if 1\n#if 1\n#if 0\n#endif\n",
  };
  for (size_t nth = 0; nth < TW_COUNT(TEXTS); nth++)
    assert_has(tw_specialise, TEXTS[nth], "#error");
  assert_gives(tw_specialise, "#define A 1\n#define A 1\n", "#define A 1\n");
}

static void other_names_and_pasted_ones_are_spelled_out(void **state) {
  (void)state;
  assert_gives(tw_specialise, "#define SUM REAL\n#define REAL float\nSUM a; \"SUM\"  // SUM\n",
               "float a; \"SUM\"  // SUM\n");
  assert_gives(
      tw_specialise,
      "#define N 4\n#define F(name) f16_##name\n"
      "VECTOR(float, N) VECTOR(vload, 1) JOIN(CONVERT(int, N), _sat) F(line) JOIN(a_, 1)\n",
      "#define N 4\nfloat4 vload convert_int4_sat f16_line a_1\n");
  assert_keeps(tw_specialise, "#define F(name) a_##name + 1\n#define G(x) a_##y\nF(b) G(b)\n");
  assert_keeps(tw_specialise, "#define SELF SELF\nSELF\n");
}

static void a_definition_is_named_for_what_it_defines(void **state) {
  (void)state;
  static const struct {
    const char *text, *name;
  } CASES[] = {
      {"// why\n#define A(x) \\\n  { x }\n", "A"},
      {"typedef struct tag {\n  uint a[N];\n} pair;\n", "pair"},
      {"typedef uint row[LENGTH] __attribute__((aligned(WIDE)));\n", "row"},
      {"INLINE __attribute__((pure)) uint\nfirst(uint a) {\n  return '}';\n}\n", "first"},
      {"#ifdef X\ntypedef int word;\n#else\ntypedef long word;\n#endif\n", "word"},
      {"kernel void run(void) {\n  typedef int word;\n}\n", ""},
      {"void plain(void) {\n  typedef int word;\n}\n", ""},
      {"#pragma once\n", ""},
  };
  for (size_t nth = 0; nth < TW_COUNT(CASES); nth++) {
    tw_slice rest = tw_slice_of(CASES[nth].text);
    tw_definition found;
    assert_true(tw_next_definition(&rest, &found));
    if (!tw_token_is(found.name, CASES[nth].name) || !tw_token_is(found.text, CASES[nth].text))
      fail_msg("\"%.*s\" is the name of %s", TW_SLICE_ARGUMENTS(found.name), CASES[nth].text);
    assert_false(tw_next_definition(&rest, &found));
  }
}

#define IDLE "INLINE void idle(int a) {}\n"
#define KERNEL(body) "kernel void run(void) {\n" body "}\n"

static void calls_that_do_nothing_go(void **state) {
  (void)state;
  assert_gives(tw_drop_idle_calls,
               IDLE KERNEL("  // why\n  idle(f(1),\n    2);\n  busy();\n  if (a) idle(3);\n"),
               IDLE KERNEL("  busy();\n"));
  assert_gives(tw_drop_idle_calls,
               IDLE "INLINE void outer(void) {\n  idle(1);\n}\n" KERNEL("  outer();\n  busy();\n"),
               IDLE "INLINE void outer(void) {\n}\n" KERNEL("  busy();\n"));
}

static void a_call_stays_if_the_meaning_would_change(void **state) {
  (void)state;
  static const char *const TEXTS[] = {
      IDLE KERNEL("  for (;;)\n    idle(1);\n  busy();\n"),
      IDLE KERNEL("  if (a) idle(1);\n  else busy();\n"),
      IDLE KERNEL("  if (a) busy();\n  else\n    idle(1);\n  busy();\n"),
      IDLE KERNEL("  idle(1); busy();\n"),
      "INLINE void spin(void) {\n  while (busy()) {}\n}\n" KERNEL("  spin();\n"),
      "#ifdef X\n#define idle busy\n#else\n" IDLE "#endif\n" KERNEL("  idle(1);\n"),
  };
  for (size_t nth = 0; nth < TW_COUNT(TEXTS); nth++) assert_keeps(tw_drop_idle_calls, TEXTS[nth]);
}

static void linking_keeps_only_what_a_kernel_leads_to(void **state) {
  (void)state;
  assert_gives(
      tw_link,
      "// ---- gone\n#define A 1\n\n"
      "// ---- kept\n#pragma p\n#define B 2\n// why\nINLINE int unused(void) { return A; }\n"
      "typedef int field;\nINLINE int used(void) { return B; }\n" KERNEL(
          "  a.field = used(\"A\");  // unused\n"),
      "// ---- kept\n#pragma p\n#define B 2\nINLINE int used(void) { return B; }\n" KERNEL(
          "  a.field = used(\"A\");  // unused\n"));
  assert_keeps(tw_link,
               "INLINE int f(void);\nINLINE int f(void) { return 1; }\n" KERNEL("  f();\n"));
}

static void our_names_give_way_to_an_epilogues(void **state) {
  (void)state;
  char ours[] = "#define A 1\n#define B 2\n" KERNEL("  A + B + AB;  // A\n");
  const tw_text kernel = {.data = ours, .length = strlen(ours)};
  static const struct {
    const char *epilogue, *renamed;
  } CASES[] = {
      {"int A, AB;", "  tilewright_A + B + AB;  // A\n"},
      {"// it's \"\rint B;", "  A + tilewright_B + AB;"},
      {"#include \"more.h\"", "  tilewright_A + tilewright_B + AB;"},
  };
  for (size_t nth = 0; nth < TW_COUNT(CASES); nth++) {
    tw_text text = {0};
    size_t line = tw_join_epilogue(&(tw_kernel){0}, &kernel, CASES[nth].epilogue, &text);
    assert_non_null(strstr(text.data, CASES[nth].renamed));
    tw_slice rest = {text.data, text.length};
    while (--line) tw_next_line(&rest);
    assert_true(tw_token_is(tw_slice_trim(rest), CASES[nth].epilogue));
    free(text.data);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(tokens_pass_over_comments_and_keep_quotations_whole),
      cmocka_unit_test(conditions_on_constants_are_settled_as_c_does),
      cmocka_unit_test(other_conditions_are_left_to_the_driver),
      cmocka_unit_test(only_the_first_branch_that_holds_stays),
      cmocka_unit_test(a_macro_that_the_driver_may_skip_is_no_constant),
      cmocka_unit_test(what_cannot_be_settled_safely_is_an_error),
      cmocka_unit_test(other_names_and_pasted_ones_are_spelled_out),
      cmocka_unit_test(a_definition_is_named_for_what_it_defines),
      cmocka_unit_test(calls_that_do_nothing_go),
      cmocka_unit_test(a_call_stays_if_the_meaning_would_change),
      cmocka_unit_test(linking_keeps_only_what_a_kernel_leads_to),
      cmocka_unit_test(our_names_give_way_to_an_epilogues),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
