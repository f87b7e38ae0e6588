#include <stdio.h>
#include <string.h>

#include <tilewright/recipe.h>

#include "base/error.h"
#include "base/file.h"
#include "commands.h"
#include "messages.h"

tw_status dump_check(const options *given, tw_error *error) {
  if (!given->spec.m) return TW_FAIL(error, TW_INVALID_ARGUMENT, "give --shape MxNxK");
  return check_one_config(given, error);
}

tw_status dump_main(const options *given, tw_error *error) {
  tw_profile *profile = NULL;
  TW_TRY(open_target(given, &profile, error));
  const tw_problem problem = spec_problem(&given->spec, 0);
  tw_recipe *recipe = NULL;
  tw_status status = tw_recipe_create(&problem, profile, &recipe, error);
  if (status == TW_OK) {
    if (given->verbose) print_note("config %s", tw_recipe_config(recipe));
    const char *source = tw_recipe_source(recipe);
    if (given->output) {
      status = tw_file_write(given->output, source, strlen(source), 0666, error);
    } else {
      fputs(source, stdout);
    }
    tw_recipe_destroy(recipe);
  }
  tw_profile_destroy(profile);
  return status;
}
