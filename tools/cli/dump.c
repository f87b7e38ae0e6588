#include <jansson.h>
#include <stdlib.h>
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

static json_t *argument_json(const tw_launch_argument *argument) {
  if (argument->buffer)
    return json_pack("{ss ss}", "name", argument->name, "buffer", argument->buffer);
  json_t *bytes = json_array();
  for (size_t at = 0; at < argument->size; at++) {
    json_array_append_new(bytes, json_integer(((const unsigned char *)argument->value)[at]));
  }
  return json_pack("{ss so}", "name", argument->name, "bytes", bytes);
}

static json_t *launches_json(const tw_recipe *recipe) {
  json_t *launches = json_array();
  const tw_launch *launch = NULL;
  for (size_t nth = 0; (launch = tw_recipe_launch(recipe, nth)); nth++) {
    json_t *arguments = json_array();
    const tw_launch_argument *argument = NULL;
    for (size_t index = 0; (argument = tw_recipe_argument(recipe, nth, index)); index++) {
      json_array_append_new(arguments, argument_json(argument));
    }
    json_array_append_new(
        launches, json_pack("{ss s[II] s[II] so}", "kernel", launch->kernel_name, "global_size",
                            (json_int_t)launch->global_size[0], (json_int_t)launch->global_size[1],
                            "local_size", (json_int_t)launch->local_size[0],
                            (json_int_t)launch->local_size[1], "arguments", arguments));
  }
  return launches;
}

static tw_status write_json(const char *path, const tw_recipe *recipe, tw_error *error) {
  json_t *root =
      json_pack("{ss ss sb sI so ss}", "config", tw_recipe_config(recipe), "build_options",
                tw_recipe_build_options(recipe), "needs_retarget", tw_recipe_needs_retarget(recipe),
                "workspace_bytes", (json_int_t)tw_recipe_workspace_size(recipe), "launches",
                launches_json(recipe), "source", tw_recipe_source(recipe));
  char *line = json_dumps(root, 0);
  json_decref(root);
  if (!line) return NO_MEMORY(error);
  const size_t length = strlen(line);
  line[length] = '\n';  // in place of its NUL
  const tw_status status = output_write(path, line, length + 1, error);
  free(line);
  return status;
}

tw_status dump_main(const options *given, tw_error *error) {
  const tw_problem problem = spec_problem(&given->spec, 0);
  tw_recipe *recipe = NULL;
  TRY(given->device ? write_for_device(given, problem, &recipe, error)
                    : write_for_target(given, &problem, &recipe, error));
  if (given->verbose) print_note("config %s", tw_recipe_config(recipe));
  const char *source = tw_recipe_source(recipe);
  const char *path = given->output ? given->output : "-";
  const tw_status status = given->json ? write_json(path, recipe, error)
                                       : output_write(path, source, strlen(source), error);
  tw_recipe_destroy(recipe);
  return status;
}
