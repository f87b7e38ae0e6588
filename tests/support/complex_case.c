#include "complex_case.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"
#include "host_case.h"

enum { A, B, C, BIAS, ALPHAS, BETAS, ARRAYS };

typedef struct array {
  tw_matrix matrix;
  size_t count;
  double complex *values;
} array;

static double complex *at(const array *held, size_t batch, size_t row, size_t col) {
  const tw_matrix *matrix = &held->matrix;
  const size_t within =
      matrix->layout == TW_ROW_MAJOR ? row * matrix->ld + col : col * matrix->ld + row;
  return held->values + matrix->offset + batch * matrix->batch_strides[0] + within;
}

typedef struct extents {
  size_t batch, rows, cols;
} extents;

static array array_of(tw_layout layout, extents size, size_t gap, uint64_t *random) {
  const size_t ld = (layout == TW_ROW_MAJOR ? size.cols : size.rows) + gap;
  const size_t each = ld * (layout == TW_ROW_MAJOR ? size.rows : size.cols);
  array made = {{NULL, gap, ld, layout, .batch_strides = {size.batch > 1 ? each : 0}},
                gap + size.batch * each + (each == 0)};
  made.values = test_allocate(made.count * sizeof *made.values);
  for (size_t nth = 0; nth < made.count; nth++) made.values[nth] = NAN + NAN * I;
  for (size_t nth = 0; random && nth < size.batch * size.rows * size.cols; nth++) {
    const double real = (double)tw_random_between(random, -3, 3);
    *at(&made, nth / size.cols / size.rows, nth / size.cols % size.rows, nth % size.cols) =
        real + (double)tw_random_between(random, -3, 3) * I;
  }
  return made;
}

static cl_mem upload(const test_device *device, tw_dtype dtype, const array *held) {
  const size_t size = tw_dtype_size(dtype, held->count);
  void *bytes = test_allocate(size);
  (void)tw_convert(TW_C128, held->values, dtype, bytes, held->count, NULL);
  cl_mem buffer = clCreateBuffer(device->opencl, CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
  free(bytes);
  return buffer;
}

static double complex expected_at(const tw_problem *problem, const array *arrays, size_t batch,
                                  size_t row, size_t col) {
  double complex sum = 0;
  for (size_t k = 0; k < problem->k; k++) {
    const double complex a = *at(&arrays[A], batch, row, k);
    const double complex b = *at(&arrays[B], batch, k, col);
    sum += (problem->conjugate_a ? conj(a) : a) * (problem->conjugate_b ? conj(b) : b);
  }
  const double complex alpha = *at(&arrays[ALPHAS], batch, 0, 0);
  const double complex beta = *at(&arrays[BETAS], batch, 0, 0);
  const size_t slice = problem->bias_axis == TW_BIAS_PER_ROW ? row : col;
  return (alpha != 0 ? alpha * sum : 0) +
         (beta != 0 ? beta * *at(&arrays[C], batch, row, col) : 0) +
         (problem->bias_axis ? *at(&arrays[BIAS], batch, 0, slice) : 0);
}

// Turns C into what the call should leave.
static void multiply(const complex_case *spec, size_t batches, array *arrays) {
  for (size_t batch = 0, row = 0; batch < batches; batch++) {
    if (!spec->ends) row = 0;
    for (; row < (spec->ends ? (size_t)spec->ends[batch] : spec->problem.m); row++) {
      for (size_t col = 0; col < spec->problem.n; col++)
        *at(&arrays[C], batch, row, col) = expected_at(&spec->problem, arrays, batch, row, col);
    }
  }
}

static tw_status compare(const test_device *device, tw_dtype dtype, const array *c,
                         tw_error *error) {
  const size_t size = tw_dtype_size(dtype, c->count);
  void *bytes = test_allocate(size);
  double complex *got = test_allocate(c->count * sizeof *got);
  tw_status status = tw_check_opencl(
      clEnqueueReadBuffer(device->queue, c->matrix.buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
      "clEnqueueReadBuffer", error);
  (void)tw_convert(dtype, bytes, TW_C128, got, c->count, NULL);
  for (size_t nth = 0; status == TW_OK && nth < c->count; nth++) {
    const double complex right = c->values[nth];
    if (isnan(creal(right)) ? isnan(creal(got[nth])) && isnan(cimag(got[nth])) : got[nth] == right)
      continue;
    status = TW_FAIL(error, TW_WRONG_RESULT, "element %zu is %g%+gi, but should be %g%+gi", nth,
                     creal(got[nth]), cimag(got[nth]), creal(right), cimag(right));
  }
  free(got);
  free(bytes);
  return status;
}

static void fill(const complex_case *spec, size_t batches, array *arrays) {
  const tw_problem *problem = &spec->problem;
  const double complex alpha = problem->alpha + problem->alpha_imaginary * I;
  const double complex beta = problem->beta + problem->beta_imaginary * I;
  const size_t stacked = spec->ends ? 1 : batches;
  uint64_t seed = problem->m;
  uint64_t *operands = alpha != 0 || spec->has_own_scalars ? &seed : NULL;
  arrays[A] =
      array_of(problem->a.layout, (extents){stacked, problem->m, problem->k}, spec->gap, operands);
  arrays[B] =
      array_of(problem->b.layout, (extents){batches, problem->k, problem->n}, spec->gap, operands);
  arrays[C] = array_of(problem->c.layout, (extents){stacked, problem->m, problem->n}, spec->gap,
                       beta != 0 || spec->has_own_scalars ? &seed : NULL);
  const size_t length = problem->bias_axis == TW_BIAS_PER_ROW ? problem->m : problem->n;
  arrays[BIAS] = array_of(TW_ROW_MAJOR, (extents){batches, 1, length}, spec->gap, &seed);
  arrays[ALPHAS] = array_of(TW_ROW_MAJOR, (extents){batches, 1, 1}, spec->gap, NULL);
  arrays[BETAS] = array_of(TW_ROW_MAJOR, (extents){batches, 1, 1}, spec->gap, NULL);
  for (size_t nth = 0; nth < batches; nth++) {
    const double step = spec->has_own_scalars ? (double)nth : 0;
    *at(&arrays[ALPHAS], nth, 0, 0) = alpha + step;
    *at(&arrays[BETAS], nth, 0, 0) = beta - step * I;
  }
}

static tw_array as_gapless(const array *held) {
  return (tw_array){held->matrix.buffer, held->matrix.offset,
                    .batch_strides = {held->matrix.batch_strides[0]}};
}

tw_status run_complex_case(const test_device *device, const complex_case *spec, tw_error *error) {
  tw_problem problem = spec->problem;
  const size_t batches = problem.batch_rank ? problem.batch[0] : 1;
  array arrays[ARRAYS];
  fill(spec, batches, arrays);
  for (array *each = arrays; each < arrays + ARRAYS; each++)
    each->matrix.buffer = upload(device, problem.dtype, each);
  problem.struct_size = sizeof problem;
  problem.a = arrays[A].matrix;
  problem.b = arrays[B].matrix;
  problem.c = arrays[C].matrix;
  if (problem.bias_axis) problem.bias = as_gapless(&arrays[BIAS]);
  const tw_indexing indexing = {sizeof indexing, .alphas = as_gapless(&arrays[ALPHAS]),
                                .betas = as_gapless(&arrays[BETAS])};
  if (spec->has_own_scalars) problem.indexing = &indexing;
  tw_groups groups = {sizeof groups};
  if (spec->ends) {
    groups.ends.buffer = clCreateBuffer(device->opencl, CL_MEM_COPY_HOST_PTR,
                                        batches * sizeof *spec->ends, (void *)spec->ends, NULL);
    problem.groups = &groups;
  }
  const unsigned warnings = device->warnings;
  tw_status status =
      spec->plan ? tw_plan_run(spec->plan, device->queue, &problem, 0, NULL, NULL, error)
                 : tw_matmul(device->context, device->queue, &problem, 0, NULL, NULL, error);
  multiply(spec, batches, arrays);
  if (status == TW_OK) status = compare(device, problem.dtype, &arrays[C], error);
  if (status == TW_OK && device->warnings != warnings)
    status = TW_FAIL(error, TW_WRONG_RESULT, "the call fell back to another kernel");
  if (spec->ends) clReleaseMemObject(groups.ends.buffer);
  for (array *each = arrays; each < arrays + ARRAYS; each++) {
    clReleaseMemObject(each->matrix.buffer);
    free(each->values);
  }
  return status;
}
