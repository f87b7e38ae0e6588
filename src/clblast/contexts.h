// CLBlast's calls carry no handle, so the layer keeps a context for each OpenCL context and device.
// This is the project's only global state.
#ifndef TW_CLBLAST_CONTEXTS_H
#define TW_CLBLAST_CONTEXTS_H

#include <tilewright/tilewright.h>

// tw_matmul in the context that belongs to the queue.
tw_status tw_clblast_matmul(cl_command_queue queue, const tw_problem *problem, cl_event *event,
                            tw_error *error);

// Calls in flight keep their context until they return.
void tw_clblast_forget_contexts(void);

#endif
