// A profile survives printing, and the generator copes with any device that one describes.
#include "select/profile_file.h"

#include <tilewright/recipe.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tw_error error = {0};
  tw_profile profile;
  if (!accepted(tw_profile_parse((const char *)data, size, &profile, &error), &error)) return 0;

  tw_text printed = {0};
  tw_profile_format(&profile, &printed);
  tw_profile again;
  const tw_status status = tw_profile_parse(printed.data, printed.length, &again, NULL);
  // Both are cleared before they are filled, and a cost must come back bit for bit.
  assert(status == TW_OK &&
         memcmp((const char *)&profile, (const char *)&again, sizeof profile) == 0);
  free(printed.data);

  const tw_problem problem = {.struct_size = sizeof problem,
                              .m = size % 2 ? 1 : 1000,
                              .n = 1024,
                              .k = 4096,
                              .alpha = 1,
                              .dtype = size % 3 ? TW_F16 : TW_F32};
  tw_recipe *recipe;
  if (accepted(tw_recipe_create(&problem, &profile, &recipe, &error), &error))
    tw_recipe_destroy(recipe);
  return 0;
}
