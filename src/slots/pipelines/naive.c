// No stage: every tile reads global memory. Any device can run it.
#include "slots/pipeline.h"

const tw_pipeline tw_pipeline_naive = {
    .name = "naive",
    .fragments = {"pipeline/naive", "pipeline/each_job"},
    .fewest_stages = 1,
    .most_stages = 1,
    .reads_in_place = true,
};
