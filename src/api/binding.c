#include <stdlib.h>

#include <tilewright/binding.h>

#include "runtime/dispatch.h"
#include "runtime/opencl.h"
#include "runtime/plan.h"
#include "slots/pack.h"

typedef struct bound_launch {
  tw_launch launch;
  cl_kernel kernel;  // its own, since every call sets the arguments of the context's anew
} bound_launch;

struct tw_binding {
  tw_executable executable;
  bound_launch *launches;
  size_t count;
};

static tw_status bind_panel(const tw_kernel *kernel, const tw_geometry *geometry,
                            const tw_problem *problem, tw_binding *binding, tw_error *error) {
  tw_arguments arguments;
  tw_arguments_of(kernel, geometry, problem, &arguments);
  for (const tw_launch *launch = geometry->launches;
       launch < geometry->launches + geometry->launch_count; launch++) {
    cl_int code = CL_SUCCESS;
    cl_kernel entry = clCreateKernel(binding->executable.program, launch->kernel_name, &code);
    TW_TRY(tw_opencl_status(error, code, "clCreateKernel"));
    binding->launches[binding->count++] = (bound_launch){*launch, entry};
    TW_TRY(tw_set_arguments(entry, &arguments, error));
  }
  return TW_OK;
}

static tw_status bind_kernel(tw_context *context, const tw_kernel *kernel, tw_call *call,
                             tw_binding *binding, tw_error *error) {
  tw_geometry geometry;
  TW_TRY(tw_geometry_within(kernel, &call->workload, tw_workspace_limit(context, call), &geometry,
                            error));
  const size_t needed = geometry.workspace_bytes;
  if (needed && (!call->problem.workspace || call->workspace_bytes < needed)) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "this binding needs a workspace of %zu bytes",
                   needed);
  }
  TW_TRY(tw_check_panels_can_be_listed(&geometry.panels, error));
  tw_source source;
  TW_TRY(tw_source_generate(kernel, call->problem.epilogue_source, &source, error));
  const tw_status built =
      tw_executable_build(&context->driver, kernel, &source, &binding->executable, NULL, error);
  free(source.text);
  TW_TRY(built);
  binding->launches =
      calloc((size_t)geometry.panels.count * TW_ENTRY_COUNT, sizeof *binding->launches);
  if (!binding->launches) return TW_NO_MEMORY(error);
  for (uint64_t nth = 0; nth < geometry.panels.count; nth++) {
    tw_geometry_move(kernel, &call->workload, nth, &geometry);
    TW_TRY(bind_panel(kernel, &geometry, &call->problem, binding, error));
  }
  return TW_OK;
}

// For a caller with no workspace, who may never have heard of packs. NULL if the pins leave none.
static tw_choice *choose_without_scratch(tw_context *context, const tw_call *call) {
  tw_criteria criteria = tw_criteria_of(context, call);
  criteria.workspace_limit = 0;
  tw_choice *choice = NULL;
  return tw_dispatch(context, &criteria, &choice, NULL) == TW_OK ? choice : NULL;
}

static tw_status fill(tw_context *context, const tw_problem *problem, tw_binding *binding,
                      tw_error *error) {
  tw_call call;
  TW_TRY(tw_call_check(&context->driver, problem, false, &call, error));
  if (tw_problem_is_noop(&call.problem)) return TW_OK;
  tw_plan *plan = NULL;
  TW_TRY(tw_plan_create(context, problem, &plan, error));
  const tw_kernel *planned = tw_plan_kernel(plan);
  const bool lacks_room = !problem->workspace && tw_has_pack(&planned->config);
  tw_choice *frugal = lacks_room ? choose_without_scratch(context, &call) : NULL;
  const tw_status status =
      bind_kernel(context, frugal ? &frugal->kernel : planned, &call, binding, error);
  tw_choice_release(frugal);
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
  if (!binding) return;
  for (size_t nth = 0; nth < binding->count; nth++)
    (void)clReleaseKernel(binding->launches[nth].kernel);
  tw_executable_release(&binding->executable);
  free(binding->launches);
  free(binding);
}

const tw_launch *tw_binding_launch(const tw_binding *binding, size_t nth, cl_kernel *kernel) {
  if (nth >= binding->count) return NULL;
  if (kernel) *kernel = binding->launches[nth].kernel;
  return &binding->launches[nth].launch;
}
