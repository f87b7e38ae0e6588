#include "in_panels.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "runtime/plan.h"
#include "select/cost.h"

enum { NAN_BYTE = 0xFF, MARGIN = 4096 };

static tw_status run_with_workspace(const test_device *device, host_case *host, size_t bytes,
                                    tw_error *error) {
  uint8_t *poison = memset(test_allocate(bytes + MARGIN), NAN_BYTE, bytes + MARGIN);
  cl_mem whole = clCreateBuffer(device->opencl, CL_MEM_COPY_HOST_PTR, bytes + MARGIN, poison, NULL);
  cl_mem workspace = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){0, bytes}, NULL);
  host->spec.problem.workspace = workspace;
  tw_status status = workspace ? run_host_case(device, host, error)
                               : TW_FAIL(error, TW_OPENCL_FAILED, "no workspace of %zu", bytes);
  uint8_t margin[MARGIN] = {0};
  clEnqueueReadBuffer(device->queue, whole, CL_TRUE, bytes, MARGIN, margin, 0, NULL, NULL);
  if (status == TW_OK && memcmp(margin, poison, MARGIN) != 0)
    status = TW_FAIL(error, TW_WRONG_RESULT, "the call wrote past its workspace");
  clReleaseMemObject(workspace);
  clReleaseMemObject(whole);
  free(poison);
  return status;
}

static tw_status run_plans_kernel(const test_device *device, host_case *host, const tw_plan *plan,
                                  double share, uint64_t *panels, tw_error *error) {
  tw_problem resolved;
  TW_TRY(tw_problem_resolve(&host->spec.problem, &resolved, error));
  const tw_workload workload = tw_workload_of(&resolved);
  const size_t limit = (size_t)(share * (double)tw_plan_workspace_size(plan));
  tw_geometry geometry;
  TW_TRY(tw_geometry_within(tw_plan_kernel(plan), &workload, limit, &geometry, error));
  const size_t bytes = TW_MAX(geometry.workspace_bytes, 1);
  TW_TRY(tw_geometry_within(tw_plan_kernel(plan), &workload, bytes, &geometry, error));
  if (panels) *panels = geometry.panels.count;
  host->spec.problem.config = tw_plan_config(plan);
  return run_with_workspace(device, host, bytes, error);
}

tw_status run_in_panels(const test_device *device, const matmul_case *spec, double share,
                        uint64_t *panels, tw_error *error) {
  host_case host;
  host_case_create(spec, &host);
  tw_plan *plan = NULL;
  tw_status status = tw_plan_create(device->context, &host.spec.problem, &plan, error);
  if (status == TW_OK) status = run_plans_kernel(device, &host, plan, share, panels, error);
  tw_plan_destroy(plan);
  host_case_release(&host);
  return status;
}
