// Each lane stores its own runs.
#include "slots/writer.h"

const tw_writer tw_writer_direct = {
    .name = "direct",
    .fragment = "writer/direct",
};
