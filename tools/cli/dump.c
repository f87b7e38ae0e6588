#include <string.h>

#include "commands.h"
#include "common/fail.h"
#include "common/messages.h"
#include "common/output.h"
#include "opencl/session.h"
#include "options/choices.h"
#include "options/wording.h"

tw_status dump_check(const options *given, tw_error *error) {
  if (!given->spec.m) return REFUSE("give --shape MxNxK");
  TRY(check_device_or_target(given, error));
  return check_one_config(given, error);
}

static tw_status write_for_target(const options *given, const tw_problem *problem,
                                  tw_recipe **recipe, tw_error *error) {
  tw_profile *profile = NULL;
  TRY(open_target(given, &profile, error));
  const tw_status status = tw_recipe_create(problem, profile, recipe, error);
  tw_profile_destroy(profile);
  return in_option_words(status, &given->spec, error);
}

// A plan knows the tuning file, the vendor paths that work, and what the driver accepts.
static tw_status write_for_device(const options *given, tw_problem problem, tw_recipe **recipe,
                                  tw_error *error) {
  session on;
  TRY(session_open(given, &on, error));
  tw_plan *plan = NULL;
  tw_profile *profile = NULL;
  tw_status status = tw_plan_create(on.context, &problem, &plan, error);
  if (status == TW_OK) problem.config = tw_plan_config(plan);
  if (status == TW_COMPILE_FAILED) print_note("warning: %s", error->message);  // so show its text
  if (status == TW_OK || status == TW_COMPILE_FAILED) {
    status = tw_context_profile(on.context, &profile, error);
  }
  if (status == TW_OK) status = tw_recipe_create(&problem, profile, recipe, error);
  tw_profile_destroy(profile);
  tw_plan_destroy(plan);
  session_close(&on);
  return in_option_words(status, &given->spec, error);
}

tw_status dump_main(const options *given, tw_error *error) {
  const tw_problem problem = spec_problem(&given->spec, 0);
  tw_recipe *recipe = NULL;
  TRY(given->device ? write_for_device(given, problem, &recipe, error)
                    : write_for_target(given, &problem, &recipe, error));
  if (given->verbose) print_note("config %s", tw_recipe_config(recipe));
  const char *source = tw_recipe_source(recipe);
  const tw_status status =
      output_write(given->output ? given->output : "-", source, strlen(source), error);
  tw_recipe_destroy(recipe);
  return status;
}
