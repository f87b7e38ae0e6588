#ifndef TW_GENERATE_RECIPE_H
#define TW_GENERATE_RECIPE_H

#include "generate/launch.h"
#include "generate/source.h"

// One launch with its arguments, which point into it.
typedef struct tw_recipe_step {
  tw_launch launch;
  tw_arguments arguments;
  tw_launch_argument named_arguments[TW_MAX_ARGUMENTS];
} tw_recipe_step;

struct tw_recipe {
  tw_kernel kernel;
  tw_geometry geometry;
  tw_recipe_step *steps;
  size_t step_count;
  tw_source source;  // with the header for this problem
  char config[TW_CONFIG_TEXT_CAPACITY];
};

#endif
