// The generator: from a problem and a profile to kernel source and its launches.
// Needs no OpenCL header and no driver.
#ifndef TILEWRIGHT_RECIPE_H
#define TILEWRIGHT_RECIPE_H

#include <stdbool.h>
#include <stddef.h>

#include <tilewright/problem.h>
#include <tilewright/profile.h>
#include <tilewright/stage.h>
#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tw_recipe tw_recipe;

// One clEnqueueNDRangeKernel in two dimensions.
typedef struct tw_launch {
  const char *kernel_name;
  size_t global_size[2];
  size_t local_size[2];
} tw_launch;

// One clSetKernelArg. A release may change a kernel's arguments and launches, so ask for them.
typedef struct tw_launch_argument {
  const char *name;  // in the source
  // For a buffer, which of the problem's it is: "a", "b", "c", "d", "bias", "a_scaling.scales" and
  // so on, or "workspace". `value` then points to a copy of the problem's handle. NULL for a value.
  const char *buffer;
  size_t size;
  const void *value;
} tw_launch_argument;

// Completes the problem's config and writes that kernel. The problem needs no buffers.
TW_API tw_status tw_recipe_create(const tw_problem *problem, const tw_profile *profile,
                                  tw_recipe **recipe, tw_error *error);
TW_API void tw_recipe_destroy(tw_recipe *recipe);

// What these return lives as long as the recipe.
TW_API const char *tw_recipe_config(const tw_recipe *recipe);  // every key, in canonical form
TW_API const char *tw_recipe_source(const tw_recipe *recipe);  // its header says how to launch it
TW_API const char *tw_recipe_build_options(const tw_recipe *recipe);
TW_API const tw_launch *tw_recipe_launch(const tw_recipe *recipe, size_t nth);  // NULL past the end
// The nth argument of a launch; NULL past the end of either.
TW_API const tw_launch_argument *tw_recipe_argument(const tw_recipe *recipe, size_t launch,
                                                    size_t nth);
TW_API const tw_stage_memory_config *tw_recipe_stage(const tw_recipe *recipe, tw_side side);
TW_API size_t tw_recipe_workspace_size(const tw_recipe *recipe);

// Whether the built PTX must be retargeted to sm_90a, as the source's header describes.
TW_API bool tw_recipe_needs_retarget(const tw_recipe *recipe);

#ifdef __cplusplus
}
#endif
#endif
