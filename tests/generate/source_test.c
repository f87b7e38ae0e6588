// The text that the generator writes, and what it does to the driver's.
#include "generate/source.h"
#include "generate/callers_epilogue.h"
#include "generate/retarget.h"

#include <stdlib.h>

#include <tilewright/recipe.h>

#include "unit.h"

static tw_recipe *recipe_for(const char *target, tw_problem problem) {
  problem.struct_size = sizeof problem;
  problem.m = problem.n = problem.k = 4096;
  problem.alpha = 1;
  tw_recipe *recipe = NULL;
  ASSERT_OK(tw_recipe_create(&problem, tw_profile_builtin(target), &recipe, &failure));
  return recipe;
}

static void only_the_chosen_variants_are_emitted(void **state) {
  (void)state;
  tw_recipe *recipe =
      recipe_for("portable-gpu", (tw_problem){.config = "lhs.loader=sync-full-ordered"});
  const char *source = tw_recipe_source(recipe);
  assert_non_null(strstr(source, "// ---- tiling/ordered\n"));
  assert_non_null(strstr(source, "// ---- pipeline/ordered\n"));
  assert_null(strstr(source, "// ---- pipeline/ring"));
  assert_null(strstr(source, "// ---- loader/tilewise"));
  assert_null(strstr(source, "// ---- ptx/"));
  assert_false(tw_recipe_needs_retarget(recipe));
  tw_recipe_destroy(recipe);
}

static void a_hopper_kernel_explains_and_demands_its_retargeting(void **state) {
  (void)state;
  tw_recipe *recipe = recipe_for("h100", (tw_problem){.dtype = TW_F16});
  assert_true(tw_recipe_needs_retarget(recipe));
  assert_non_null(strstr(tw_recipe_source(recipe), "// Retarget before use"));
  assert_non_null(strstr(tw_recipe_source(recipe), "#ifndef TW_WILL_RETARGET\n#error"));
  assert_non_null(strstr(tw_recipe_build_options(recipe), "-DTW_WILL_RETARGET"));
  tw_recipe_destroy(recipe);
}

static void retargeting_switches_the_hidden_instructions_on(void **state) {
  (void)state;
  const char ptx[] = ".target sm_90, texmode\n.reqntid 384, 1, 1\n\t//sm_90a setmaxnreg 40;\n";
  tw_text text = {0};
  ASSERT_OK(tw_retarget_ptx(ptx, sizeof ptx, &text, &failure));
  assert_string_equal(
      text.data, ".target sm_90a, texmode\n.reqntid 384, 1, 1\n.minnctapersm 1\nsetmaxnreg 40;\n");
  ASSERT_FAILS(tw_retarget_ptx(".target sm_80\n", 14, &text, &failure), TW_COMPILE_FAILED,
               "not PTX for sm_90");
  free(text.data);
}

static void a_log_counts_the_callers_lines_from_their_start(void **state) {
  (void)state;
  tw_text text = {0};
  tw_renumber_log(1288, "<kernel>:1290:10: error\n<kernel>:7:1: note", &text);
  assert_string_equal(text.data, "epilogue:3:10: error\n<kernel>:7:1: note");
  free(text.data);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_the_chosen_variants_are_emitted),
      cmocka_unit_test(a_hopper_kernel_explains_and_demands_its_retargeting),
      cmocka_unit_test(retargeting_switches_the_hidden_instructions_on),
      cmocka_unit_test(a_log_counts_the_callers_lines_from_their_start),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
