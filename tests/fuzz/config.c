// Config text survives printing, and a recipe keeps every pinned key. The first line of the input
// picks the profile and the problem; the rest is the text.
#include "slots/config.h"

#include <tilewright/recipe.h>

#include "base/numbers.h"
#include "device/profile.h"
#include "fuzz.h"
#include "problem/dtype.h"

enum { PROFILE, DTYPE, LAYOUTS, M, N, K, CHOICE_COUNT = K + 2 };

static tw_problem problem_of(const uint8_t *choices, const char *config) {
  static const size_t extents[] = {1024, 1, 3, 16, 100, 256, 4097, 1 << 20};
  static const tw_dtype dtypes[] = {TW_F32, TW_F16,  TW_BF16, TW_F64,
                                    TW_I8,  TW_E4M3, TW_Q4_0, TW_I4};
  const tw_dtype dtype = dtypes[choices[DTYPE] % TW_COUNT(dtypes)];
  return (tw_problem){
      .struct_size = sizeof(tw_problem),
      .m = extents[choices[M] % TW_COUNT(extents)],
      .n = extents[choices[N] % TW_COUNT(extents)],
      .k = extents[choices[K] % TW_COUNT(extents)],
      .alpha = 1,
      .dtype = tw_dtype_is_packed(dtype) ? TW_F32 : dtype,
      .a.layout = choices[LAYOUTS] >> 1 & 1,
      .b = {.layout = choices[LAYOUTS] & 1, .dtype = dtype},
      .c.layout = choices[LAYOUTS] >> 2 & 1,
      .config = config,
  };
}

static void check_recipe(const uint8_t *choices, const char *text, const tw_pins *pins) {
  size_t profile_count = 1;
  while (tw_profile_builtin_name(profile_count)) profile_count++;
  const char *name = tw_profile_builtin_name(choices[PROFILE] % profile_count);
  const tw_problem problem = problem_of(choices, text);
  tw_error error = {0};
  tw_recipe *recipe;
  if (!accepted(tw_recipe_create(&problem, tw_profile_builtin(name), &recipe, &error), &error))
    return;
  tw_pins completed;
  const tw_status status = tw_config_parse(tw_recipe_config(recipe), &completed, NULL);
  assert(status == TW_OK && tw_pins_allow(pins, &completed.value));
  tw_recipe_destroy(recipe);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < CHOICE_COUNT) return 0;
  char *text = strndup((const char *)data + CHOICE_COUNT, size - CHOICE_COUNT);
  tw_error error = {0};
  tw_pins pins;
  if (accepted(tw_config_parse(text, &pins, &error), &error)) {
    char printed[TW_CONFIG_TEXT_CAPACITY];
    tw_pins_format(&pins, printed);
    tw_pins again;
    const tw_status status = tw_config_parse(printed, &again, NULL);
    assert(status == TW_OK && memcmp(&pins, &again, sizeof pins) == 0);
    check_recipe(data, text, &pins);
  }
  free(text);
  return 0;
}
