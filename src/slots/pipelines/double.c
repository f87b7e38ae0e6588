// Two buffers: one is loaded while the other is multiplied.
#include "slots/pipeline.h"

const tw_pipeline tw_pipeline_double = {
    .name = "double",
    .fragments = {"pipeline/ring", "pipeline/each_job"},
    .fewest_stages = 2,
    .most_stages = 2,
    .can_look_ahead = true,
};
