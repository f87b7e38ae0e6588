// One buffer, which is loaded and then multiplied.
#include "slots/pipeline.h"

const tw_pipeline tw_pipeline_simple = {
    .name = "simple",
    .fragments = {"pipeline/simple", "pipeline/each_job"},
    .fewest_stages = 1,
    .most_stages = 1,
};
