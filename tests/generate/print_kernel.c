// Shows the tests that are in Python what the command does not. See USAGE.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tilewright/dtype.h>

#include "generate/compose.h"
#include "generate/recipe.h"

static const char USAGE[] =
    "usage: print-kernel VIEW TARGET A_TYPE B_TYPE B_LAYOUT CONFIG [EPILOGUE]\n"
    "  composed   every constant and fragment, before the passes over the text\n"
    "  source     the dump\n"
    "  arguments  a line for each argument of each launch\n"
    "The shape is 1024x512x2048. B_LAYOUT is n, t, or t+ for t at an offset of 2. An epilogue\n"
    "brings a bias, a d, scales and zero points along.\n";

enum { VIEW = 1, TARGET, A_TYPE, B_TYPE, B_LAYOUT, CONFIG, EPILOGUE };

static tw_problem problem_from(char **words) {
  tw_problem problem = {sizeof problem, 1024, 512, 2048, .alpha = 1, .config = words[CONFIG]};
  problem.dtype = tw_dtype_named(words[A_TYPE]);
  problem.b.dtype = tw_dtype_named(words[B_TYPE]);
  problem.b.layout = *words[B_LAYOUT] == 't' ? TW_COL_MAJOR : TW_ROW_MAJOR;
  problem.b.offset = strchr(words[B_LAYOUT], '+') ? 2 : 0;
  if (!words[EPILOGUE]) return problem;
  problem.epilogue_source = words[EPILOGUE];
  problem.bias_axis = TW_BIAS_PER_COL;
  problem.d.dtype = problem.dtype == TW_F64 ? TW_F64 : TW_BF16;
  if (problem.b.dtype == TW_I8) {
    problem.a_scaling = (tw_scaling){.scales.dtype = TW_F32, .block_rows = 1};
    problem.b_scaling = (tw_scaling){{.dtype = TW_F16}, {.dtype = TW_I8}, 128, 1};
  }
  return problem;
}

static void print_composed(const tw_recipe *recipe) {
  tw_text text = {0};
  tw_compose(&recipe->kernel, &text);
  if (!text.failed) printf("%s", text.data);
  free(text.data);
}

static void print_arguments(const tw_recipe *recipe, size_t nth_launch) {
  const tw_launch *launch = tw_recipe_launch(recipe, nth_launch);
  printf("%s %zu %zu %zu %zu\n", launch->kernel_name, launch->global_size[0],
         launch->global_size[1], launch->local_size[0], launch->local_size[1]);
  const tw_launch_argument *argument = NULL;
  for (size_t nth = 0; (argument = tw_recipe_argument(recipe, nth_launch, nth)); nth++) {
    printf("%s %s", argument->name, argument->buffer ? argument->buffer : "");
    for (size_t at = 0; !argument->buffer && at < argument->size; at++)
      printf("%02x", ((const unsigned char *)argument->value)[at]);
    printf("\n");
  }
}

int main(int count, char **words) {
  if (count <= CONFIG) {
    (void)fputs(USAGE, stderr);
    return 2;
  }
  const tw_problem problem = problem_from(words);
  tw_recipe *recipe = NULL;
  tw_error error;
  if (tw_recipe_create(&problem, tw_profile_builtin(words[TARGET]), &recipe, &error) != TW_OK) {
    (void)fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  if (strcmp(words[VIEW], "composed") == 0) {
    print_composed(recipe);
  } else if (strcmp(words[VIEW], "source") == 0) {
    printf("%s", tw_recipe_source(recipe));
  } else {
    for (size_t nth = 0; tw_recipe_launch(recipe, nth); nth++) print_arguments(recipe, nth);
  }
  tw_recipe_destroy(recipe);
  return 0;
}
