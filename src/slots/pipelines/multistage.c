// A ring of buffers, for copies that run several stages ahead.
#include "slots/pipeline.h"

const tw_pipeline tw_pipeline_multistage = {
    .name = "multistage",
    .fragments = {"pipeline/ring", "pipeline/each_job"},
    .fewest_stages = 3,
    .most_stages = 16,
    .can_look_ahead = true,
};
