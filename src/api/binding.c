#include <stdlib.h>

#include <tilewright/binding.h>

#include "runtime/call_check.h"
#include "runtime/context.h"
#include "runtime/opencl.h"
#include "runtime/plan.h"

// Its kernels are its own, since every call sets the arguments of the context's anew.
struct tw_binding {
  tw_geometry geometry;
  tw_executable executable;
};

static tw_status bind_kernel(tw_context *context, const tw_kernel *kernel, tw_call *call,
                             tw_binding *binding, tw_error *error) {
  TW_TRY(tw_geometry_of(kernel, &call->workload, &binding->geometry, error));
  const size_t needed = binding->geometry.workspace_bytes;
  if (needed && (!call->problem.workspace || call->workspace_bytes < needed)) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "this binding needs a workspace of %zu bytes",
                   needed);
  }
  tw_source source;
  TW_TRY(tw_source_generate(kernel, call->problem.epilogue_source, &source, error));
  const tw_status built =
      tw_executable_build(&context->driver, kernel, &source, &binding->executable, NULL, error);
  free(source.text);
  TW_TRY(built);
  tw_arguments arguments;
  tw_arguments_pack(kernel, &binding->geometry, &call->problem, &arguments);
  for (size_t nth = 0; nth < binding->geometry.launch_count; nth++) {
    for (cl_uint index = 0; index < arguments.count; index++) {
      const tw_argument *argument = &arguments.list[index];
      TW_TRY(TW_CL(error, clSetKernelArg(binding->executable.entries[nth], index, argument->size,
                                         argument->value)));
    }
  }
  return TW_OK;
}

static tw_status fill(tw_context *context, const tw_problem *problem, tw_binding *binding,
                      tw_error *error) {
  tw_call call;
  TW_TRY(tw_call_check(&context->driver, problem, false, &call, error));
  if (tw_problem_is_noop(&call.problem)) return TW_OK;
  tw_plan *plan = NULL;
  TW_TRY(tw_plan_create(context, problem, &plan, error));
  const tw_status status = bind_kernel(context, tw_plan_kernel(plan), &call, binding, error);
  tw_plan_destroy(plan);
  return status;
}

tw_status tw_binding_create(tw_context *context, const tw_problem *problem, tw_binding **binding,
                            tw_error *error) {
  if (!binding) return TW_FAIL(error, TW_INVALID_ARGUMENT, "binding is NULL");
  *binding = NULL;
  if (!context) return TW_FAIL(error, TW_INVALID_ARGUMENT, "context is NULL");
  tw_binding *made = calloc(1, sizeof *made);
  if (!made) return TW_NO_MEMORY(error);
  const tw_status status = fill(context, problem, made, error);
  if (status == TW_OK) {
    *binding = made;
  } else {
    tw_binding_destroy(made);
  }
  return status;
}

void tw_binding_destroy(tw_binding *binding) {
  if (binding) tw_executable_release(&binding->executable);
  free(binding);
}

const tw_launch *tw_binding_launch(const tw_binding *binding, size_t nth, cl_kernel *kernel) {
  if (nth >= binding->geometry.launch_count) return NULL;
  if (kernel) *kernel = binding->executable.entries[nth];
  return &binding->geometry.launches[nth];
}
