// A ring of buffers, which some planes only load and the others only multiply.
#include "slots/pipeline.h"

const tw_pipeline tw_pipeline_specialized = {
    .name = "specialized",
    .fragments = {"pipeline/specialized"},
    .fewest_stages = 2,
    .most_stages = 16,
    .has_roles = true,
};
