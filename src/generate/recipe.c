// The whole way from a problem to a kernel's text, with no device.
#include "generate/recipe.h"

#include <stdlib.h>

#include "base/error.h"
#include "generate/header.h"
#include "select/select.h"

static tw_status choose(const tw_problem *problem, const tw_profile *profile, tw_recipe *recipe,
                        tw_error *error) {
  const tw_workload workload = tw_workload_of(problem);
  tw_ranking ranking;
  TW_TRY(tw_select_as_a_call(problem->config, &workload, profile, &ranking, error));
  TW_TRY(tw_kernel_derive(&ranking.signature, &ranking.candidates[0].config, profile,
                          &recipe->kernel, error));
  return tw_geometry_within(&recipe->kernel, &workload, tw_pool_bytes(profile), &recipe->geometry,
                            error);
}

static void name_arguments(const tw_kernel *kernel, bool has_d, tw_recipe_step *step) {
  static const char *const VALUES[TW_FIRST_BUFFER_ARGUMENT] = {"sizes", "alpha", "beta"};
  tw_parameter parameters[TW_MAX_PARAMETERS];
  tw_parameters_of(kernel, parameters);
  for (size_t nth = 0; nth < step->arguments.count; nth++) {
    tw_launch_argument *named = &step->named_arguments[nth];
    named->size = step->arguments.list[nth].size;
    named->value = step->arguments.list[nth].value;
    if (nth < TW_FIRST_BUFFER_ARGUMENT) {
      named->name = VALUES[nth];
      continue;
    }
    const tw_parameter *parameter = &parameters[nth - TW_FIRST_BUFFER_ARGUMENT];
    const tw_role role = parameter->role == TW_ROLE_D && !has_d ? TW_ROLE_C : parameter->role;
    named->name = parameter->name;
    named->buffer = role == TW_ROLE_COUNT || parameter->is_copy ? "workspace" : tw_role_name(role);
  }
}

static tw_status list_steps(const tw_problem *problem, bool has_d, tw_recipe *recipe,
                            tw_error *error) {
  const tw_workload workload = tw_workload_of(problem);
  tw_geometry geometry = recipe->geometry;
  TW_TRY(tw_check_panels_can_be_listed(&geometry.panels, error));
  recipe->steps = calloc((size_t)geometry.panels.count * TW_ENTRY_COUNT, sizeof *recipe->steps);
  if (!recipe->steps) return TW_NO_MEMORY(error);
  for (uint64_t panel = 0; panel < geometry.panels.count; panel++) {
    if (panel > 0) tw_geometry_move(&recipe->kernel, &workload, panel, &geometry);
    for (size_t nth = 0; nth < geometry.launch_count; nth++) {
      tw_recipe_step *step = &recipe->steps[recipe->step_count++];
      step->launch = geometry.launches[nth];
      tw_arguments_of(&recipe->kernel, &geometry, problem, &step->arguments);
      name_arguments(&recipe->kernel, has_d, step);
    }
  }
  return TW_OK;
}

static tw_status write_source(const tw_problem *problem, tw_recipe *recipe, tw_error *error) {
  tw_source *source = &recipe->source;
  TW_TRY(tw_source_generate(&recipe->kernel, problem->epilogue_source, source, error));
  tw_text text = {0};
  tw_write_header(&text, &recipe->kernel, source, &recipe->geometry, problem,
                  &recipe->steps[0].arguments);
  tw_text_append(&text, source->text, source->length);
  free(source->text);
  source->text = text.data;
  source->length = text.length;
  return text.failed ? TW_NO_MEMORY(error) : TW_OK;
}

tw_status tw_recipe_create(const tw_problem *problem, const tw_profile *profile, tw_recipe **recipe,
                           tw_error *error) {
  if (!profile || !recipe)
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "%s is NULL", profile ? "recipe" : "profile");
  *recipe = NULL;
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(problem, &resolved, error));
  tw_recipe *made = calloc(1, sizeof *made);
  if (!made) return TW_NO_MEMORY(error);
  tw_status status = choose(&resolved, profile, made, error);
  if (status == TW_OK)
    status = list_steps(&resolved, problem->d.buffer || problem->d.dtype, made, error);
  if (status == TW_OK) status = write_source(&resolved, made, error);
  if (status != TW_OK) {
    tw_recipe_destroy(made);
    return status;
  }
  tw_config_format(&made->kernel.config, made->config);
  *recipe = made;
  return TW_OK;
}

void tw_recipe_destroy(tw_recipe *recipe) {
  if (!recipe) return;
  free(recipe->source.text);
  free(recipe->steps);
  free(recipe);
}

const char *tw_recipe_config(const tw_recipe *recipe) { return recipe->config; }
const char *tw_recipe_source(const tw_recipe *recipe) { return recipe->source.text; }
const char *tw_recipe_build_options(const tw_recipe *recipe) { return recipe->source.options; }
size_t tw_recipe_workspace_size(const tw_recipe *recipe) {
  return recipe->geometry.workspace_bytes;
}
bool tw_recipe_needs_retarget(const tw_recipe *recipe) { return recipe->source.needs_retarget; }

const tw_launch *tw_recipe_launch(const tw_recipe *recipe, size_t nth) {
  return nth < recipe->step_count ? &recipe->steps[nth].launch : NULL;
}

const tw_launch_argument *tw_recipe_argument(const tw_recipe *recipe, size_t launch, size_t nth) {
  const bool exists = launch < recipe->step_count && nth < recipe->steps[launch].arguments.count;
  return exists ? &recipe->steps[launch].named_arguments[nth] : NULL;
}

const tw_stage_memory_config *tw_recipe_stage(const tw_recipe *recipe, tw_side side) {
  return &recipe->kernel.operands[(side == TW_RHS) != recipe->kernel.config.swap].stage;
}
