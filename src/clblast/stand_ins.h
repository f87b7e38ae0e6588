// CLBlast takes buffers that Tilewright refuses: those whose flags forbid what a kernel does with
// them, and an output that overlaps an input. A copy stands in for each.
#ifndef TW_CLBLAST_STAND_INS_H
#define TW_CLBLAST_STAND_INS_H

#include "clblast/call.h"

// Enqueues the problem, with copies only if it needs them.
tw_status tw_clblast_multiply(const tw_clblast_queue *queue, const tw_problem *problem,
                              cl_event *event, tw_error *error);

#endif
