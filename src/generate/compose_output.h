// The sums' way to global memory: the epilogue and the writer.
#ifndef TW_GENERATE_COMPOSE_OUTPUT_H
#define TW_GENERATE_COMPOSE_OUTPUT_H

#include "slots/outline.h"

void tw_compose_output(tw_outline *outline);

#endif
