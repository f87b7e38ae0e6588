// Calls a function of each public header from C++.
#include <tilewright/tilewright.h>

#include <iostream>
#include <string>

int main() {
  const tw_problem problem = tw_problem_of(512, 512, 512);
  tw_error error;
  tw_profile *profile = nullptr;
  tw_recipe *recipe = nullptr;
  if (tw_profile_open("portable-gpu", &profile, &error) != TW_OK ||
      tw_recipe_create(&problem, profile, &recipe, &error) != TW_OK) {
    std::cerr << tw_status_name(error.status) << ": " << error.message << '\n';
    return 1;
  }
  const std::string source = tw_recipe_source(recipe);
  const bool has_kernel = source.find(tw_recipe_launch(recipe, 0)->kernel_name) != source.npos;
  const bool has_stage = tw_elements_per_stage(tw_recipe_stage(recipe, TW_RHS)) > 0;
  tw_recipe_destroy(recipe);
  tw_profile_destroy(profile);

  tw_context *context = nullptr;
  const bool refuses = tw_context_create(nullptr, nullptr, nullptr, &context, &error) != TW_OK;
  return has_kernel && has_stage && refuses ? 0 : 1;
}
