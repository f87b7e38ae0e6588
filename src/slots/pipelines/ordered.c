// Two buffers for Rhs, and one for Lhs, of which a plane reads only what it loaded itself.
#include "slots/pipeline.h"

const tw_pipeline tw_pipeline_ordered = {
    .name = "ordered",
    .fragments = {"pipeline/ordered", "pipeline/each_job"},
    .fewest_stages = 2,
    .most_stages = 2,
    .orders_lhs = true,
};
