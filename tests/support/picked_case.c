#include "picked_case.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "formats.h"
#include "reference.h"

static int32_t matrix_of(const host_case *host, const picks *picked, tw_role role, size_t nth) {
  const bool is_output = role == TW_ROLE_C || role == TW_ROLE_D;
  if (picked->ends && (is_output || role == TW_ROLE_A)) return 0;
  const bool goes_with_a =
      role == TW_ROLE_A || role == TW_ROLE_A_SCALES || role == TW_ROLE_A_ZERO_POINTS ||
      (role == TW_ROLE_BIAS && host->spec.problem.bias_axis == TW_BIAS_PER_ROW);
  const int32_t *indices = picked->indices[is_output ? 2 : !goes_with_a];
  return indices ? indices[nth] : (int32_t)nth;
}

// Makes `alone` the nth product, as a case with one matrix of each. False if it has none.
static bool single_out(const host_case *host, const picks *picked, size_t nth, host_case *alone) {
  *alone = *host;
  if (picked->alphas) alone->spec.problem.alpha = picked->alphas[nth];
  if (picked->betas) alone->spec.problem.beta = picked->betas[nth];
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    const int32_t matrix = matrix_of(host, picked, role, nth);
    if (matrix < 0 || (size_t)matrix >= host->batch[0]) return false;
    alone->arrays[role].start += (size_t)matrix * host->arrays[role].batch_strides[0];
  }
  return true;
}

// Puts back the old bytes of each element that is right.
static tw_status claim_rows(const host_case *alone, size_t first, size_t end, uint8_t *output,
                            tw_error *error) {
  const case_array *array = &alone->arrays[alone->output];
  const size_t bytes = format_bytes(array->dtype, 1);
  reference_value *expected = reference_result(alone, 0);
  tw_status status = TW_OK;
  for (size_t at = first * array->cols; at < end * array->cols && status == TW_OK; at++) {
    const size_t row = at / array->cols;
    const size_t col = at % array->cols;
    const reference_value right = expected[at];
    const double got = host_case_get(alone, alone->output, output, 0, row, col);
    if (!(got >= format_round(array->dtype, right.value - right.tolerance) &&
          got <= format_round(array->dtype, right.value + right.tolerance))) {
      status = TW_FAIL(error, TW_WRONG_RESULT, "(%zu, %zu) is %.9g, not %.9g", row, col, got,
                       right.value);
    }
    const size_t slice = array->layout == TW_ROW_MAJOR ? row : col;
    const size_t byte =
        host_case_slice(alone, alone->output, 0, slice) + (row + col - slice) * bytes;
    memcpy(output + byte, array->bytes + byte, bytes);
  }
  free(expected);
  return status;
}

static tw_status judge(const host_case *host, const picks *picked, uint8_t *output,
                       tw_error *error) {
  const int64_t m = (int64_t)host->spec.problem.m;
  int64_t first = 0;
  for (size_t nth = 0; nth < picked->products; nth++) {
    const int64_t end = picked->ends ? TW_MIN(TW_MAX(picked->ends[nth], first), m) : m;
    host_case alone;
    if (single_out(host, picked, nth, &alone))
      TW_TRY(claim_rows(&alone, (size_t)first, (size_t)end, output, error));
    if (picked->ends) first = end;
  }
  const case_array *array = &host->arrays[host->output];
  if (memcmp(output, array->bytes, array->size) == 0) return TW_OK;
  return TW_FAIL(error, TW_WRONG_RESULT, "the call wrote what belongs to no product");
}

// One element lies before the values.
static tw_array upload(const test_device *device, tw_dtype dtype, size_t count,
                       const int32_t *whole, const double *real) {
  if (!whole && !real) return (tw_array){0};
  const size_t size = format_bytes(dtype, count + 1);
  uint8_t *bytes = test_allocate(size);
  for (size_t nth = 0; nth < count; nth++)
    format_write(dtype, bytes, nth + 1, whole ? whole[nth] : real[nth]);
  cl_mem buffer =
      clCreateBuffer(device->opencl, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
  free(bytes);
  return (tw_array){.buffer = buffer, .offset = 1};
}

static tw_status call(const device_case *run, const picks *picked, tw_error *error) {
  const test_device *device = run->device;
  const size_t count = picked->products;
  const tw_dtype real = run->host->arrays[TW_ROLE_A].dtype == TW_F64 ? TW_F64 : TW_F32;
  const tw_groups groups = {sizeof groups, upload(device, TW_I32, count, picked->ends, NULL)};
  tw_indexing indexing = {sizeof indexing,
                          .alphas = upload(device, real, count, NULL, picked->alphas),
                          .betas = upload(device, real, count, NULL, picked->betas)};
  tw_index *const indices[] = {&indexing.a, &indexing.b, &indexing.out};
  for (size_t nth = 0; nth < TW_COUNT(indices); nth++) {
    if (!picked->indices[nth]) continue;
    *indices[nth] =
        (tw_index){upload(device, TW_I32, count, picked->indices[nth], NULL), run->host->batch[0]};
  }
  tw_problem problem = run->problem;
  problem.batch[0] = count;
  if (picked->ends) {
    problem.groups = &groups;
    problem.a.batch_strides[0] = problem.c.batch_strides[0] = problem.d.batch_strides[0] = 0;
  } else {
    problem.indexing = &indexing;
  }
  const tw_status status =
      tw_matmul(device->context, device->queue, &problem, 0, NULL, NULL, error);
  const cl_mem made[] = {groups.ends.buffer,        indexing.a.indices.buffer,
                         indexing.b.indices.buffer, indexing.out.indices.buffer,
                         indexing.alphas.buffer,    indexing.betas.buffer};
  for (size_t nth = 0; nth < TW_COUNT(made); nth++) {
    if (made[nth]) clReleaseMemObject(made[nth]);
  }
  return status;
}

tw_status run_picked_case(const test_device *device, const matmul_case *spec, const picks *picked,
                          tw_error *error) {
  host_case host;
  host_case_create(spec, &host);
  uint8_t *output = test_allocate(host.arrays[host.output].size);
  const unsigned warnings = device->warnings;
  device_case run;
  tw_status status = device_case_create(device, &host, &run, error);
  if (status == TW_OK) status = call(&run, picked, error);
  if (status == TW_OK) status = device_case_read_output(&run, output, error);
  if (status == TW_OK) status = judge(&host, picked, output, error);
  if (status == TW_OK && device->warnings != warnings)
    status = TW_FAIL(error, TW_COMPILE_FAILED, "right, but only after the warning above");
  device_case_release(&run);
  free(output);
  host_case_release(&host);
  return status;
}
