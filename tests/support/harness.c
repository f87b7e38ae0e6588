#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "formats.h"
#include "reference.h"

static cl_mem buffer_of(const device_case *run, tw_role role) {
  tw_problem problem = run->problem;
  return *tw_problem_buffer(&problem, role);
}

tw_status device_case_create(const test_device *device, const host_case *host, device_case *run,
                             tw_error *error) {
  *run = (device_case){device, host, host->spec.problem};
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    const case_array *array = &host->arrays[role];
    if (!array->dtype) continue;
    const cl_mem_flags access = role == host->output ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl_int code = CL_SUCCESS;
    *tw_problem_buffer(&run->problem, role) = clCreateBuffer(
        device->opencl, access | CL_MEM_COPY_HOST_PTR, array->size, array->bytes, &code);
    if (code == CL_SUCCESS) continue;
    device_case_release(run);
    return TW_FAIL(error, TW_OPENCL_FAILED, "no buffer of %zu bytes for %s: OpenCL error %d",
                   array->size, tw_role_name(role), code);
  }
  return TW_OK;
}

void device_case_release(device_case *run) {
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    if (buffer_of(run, role)) clReleaseMemObject(buffer_of(run, role));
  }
  run->problem = (tw_problem){0};
}

static tw_status read_role(const device_case *run, tw_role role, uint8_t *bytes, tw_error *error) {
  const cl_int code = clEnqueueReadBuffer(run->device->queue, buffer_of(run, role), CL_TRUE, 0,
                                          run->host->arrays[role].size, bytes, 0, NULL, NULL);
  if (code == CL_SUCCESS) return TW_OK;
  return TW_FAIL(error, TW_OPENCL_FAILED, "cannot read %s back: OpenCL error %d",
                 tw_role_name(role), code);
}

static tw_status verify_unchanged(const device_case *run, tw_role role, tw_error *error) {
  const case_array *array = &run->host->arrays[role];
  uint8_t *bytes = test_allocate(array->size);
  tw_status status = read_role(run, role, bytes, error);
  if (status == TW_OK && memcmp(bytes, array->bytes, array->size) != 0)
    status = TW_FAIL(error, TW_WRONG_RESULT, "the call changed %s", tw_role_name(role));
  free(bytes);
  return status;
}

static tw_status verify_inputs(const device_case *run, tw_error *error) {
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    if (run->host->arrays[role].dtype && role != run->host->output)
      TW_TRY(verify_unchanged(run, role, error));
  }
  return TW_OK;
}

tw_status device_case_read_output(const device_case *run, uint8_t *output, tw_error *error) {
  TW_TRY(verify_inputs(run, error));
  return read_role(run, run->host->output, output, error);
}

tw_status device_case_verify(const device_case *run, tw_error *error) {
  uint8_t *output = test_allocate(run->host->arrays[run->host->output].size);
  tw_status status = device_case_read_output(run, output, error);
  if (status == TW_OK) status = reference_verify(run->host, output, error);
  free(output);
  return status;
}

tw_status device_case_verify_untouched(const device_case *run, tw_error *error) {
  TW_TRY(verify_inputs(run, error));
  return verify_unchanged(run, run->host->output, error);
}

static bool lacks_f64_for(const device_case *run) {
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    const tw_dtype dtype = run->host->arrays[role].dtype;
    if (dtype == TW_F64 || dtype == TW_C128) return !test_device_has_f64(run->device);
  }
  return false;
}

static tw_status call_and_verify(const device_case *run, tw_error *error) {
  const test_device *device = run->device;
  const unsigned warnings = device->warnings;
  const tw_status status =
      tw_matmul(device->context, device->queue, &run->problem, 0, NULL, NULL, error);
  TW_TRY(status == TW_OK ? device_case_verify(run, error)
                         : device_case_verify_untouched(run, error));
  if (status == TW_UNSUPPORTED && strstr(error->message, "f64") && lacks_f64_for(run)) {
    fprintf(stderr, "refused, as it must be: %s\n", error->message);
    return TW_OK;
  }
  // The library warns that such a caller may have forgotten alpha.
  const unsigned expected = run->problem.alpha == 0 && run->problem.beta == 0;
  if (status != TW_OK || device->warnings - warnings <= expected) return status;
  return TW_FAIL(error, TW_COMPILE_FAILED, "right, but only after the warning above");
}

static const char *type_of(const host_case *host, tw_role role) {
  return format_name(host->arrays[role].dtype);
}

tw_status run_host_case(const test_device *device, const host_case *host, tw_error *error) {
  device_case run;
  TW_TRY(device_case_create(device, host, &run, error));
  tw_error cause;
  const tw_status status = call_and_verify(&run, &cause);
  device_case_release(&run);
  if (status == TW_OK) return TW_OK;
  const tw_problem *problem = &host->spec.problem;
  return TW_FAIL(error, status, "%zux%zux%zu, %s x %s to %s, %c%c%c: %s", problem->m, problem->n,
                 problem->k, type_of(host, TW_ROLE_A), type_of(host, TW_ROLE_B),
                 type_of(host, host->output), "nt"[problem->a.layout], "nt"[problem->b.layout],
                 "nt"[problem->c.layout], cause.message);
}

tw_status run_case(const test_device *device, const matmul_case *spec, tw_error *error) {
  host_case host;
  host_case_create(spec, &host);
  const tw_status status = run_host_case(device, &host, error);
  host_case_release(&host);
  return status;
}
