// GemmBatched's arrays of offsets and scalars as one problem. An array of equal scalars becomes a
// scalar, one of even steps a stride, and any other goes to the device.
#ifndef TW_CLBLAST_BATCHES_H
#define TW_CLBLAST_BATCHES_H

#include "clblast/call.h"

// `shape` has all but what the arrays say, and the first product's scalars.
tw_status tw_clblast_multiply_batch(const tw_clblast_queue *queue, const tw_clblast_call *call,
                                    const tw_problem *shape, tw_error *error);

#endif
