#ifndef TW_GENERATE_HEADER_H
#define TW_GENERATE_HEADER_H

#include "generate/launch.h"
#include "generate/source.h"

// The comment that tells someone without the library how to build the source, and how to launch it
// on a resolved problem.
void tw_write_header(tw_text *text, const tw_kernel *kernel, const tw_source *source,
                     const tw_geometry *geometry, const tw_problem *problem,
                     const tw_arguments *arguments);

#endif
