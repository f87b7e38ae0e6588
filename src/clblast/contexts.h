// CLBlast's calls carry no handle, so the layer keeps a context for each OpenCL context and device.
// These and the report's counts are the project's only global state.
#ifndef TW_CLBLAST_CONTEXTS_H
#define TW_CLBLAST_CONTEXTS_H

#include "clblast/call.h"

// tw_matmul in the context that belongs to the queue.
tw_status tw_clblast_matmul(const tw_clblast_queue *queue, const tw_problem *problem,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                            tw_error *error);

// Calls in flight keep their context until they return.
void tw_clblast_forget_contexts(void);

#endif
