// One call as OpenCL kernels whose arguments are set, for a program that enqueues them itself.
#ifndef TILEWRIGHT_BINDING_H
#define TILEWRIGHT_BINDING_H

#include <tilewright/tilewright.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tw_binding tw_binding;

// Binds the kernel that tw_matmul would run to the problem's buffers, which must outlive the
// binding. The problem needs a workspace of its own wherever tw_plan_workspace_size is not 0;
// but with none, a kernel that needs none takes the place of one whose pack is not pinned.
TW_API tw_status tw_binding_create(tw_context *context, const tw_problem *problem,
                                   tw_binding **binding, tw_error *error);
TW_API void tw_binding_destroy(tw_binding *binding);

// The nth launch and its kernel, which live as long as the binding; NULL past the last. Each must
// wait for the one before. A call that leaves its output as it is has none.
TW_API const tw_launch *tw_binding_launch(const tw_binding *binding, size_t nth, cl_kernel *kernel);

#ifdef __cplusplus
}
#endif
#endif
