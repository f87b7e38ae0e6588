#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "base/numbers.h"
#include "commands.h"
#include "messages.h"
#include "operands.h"
#include "problem/dtype.h"
#include "product.h"

typedef struct job {
  const char *paths[TW_ROLE_COUNT];
  npy_array arrays[TW_ROLE_COUNT];
  product product;
  session on;
  void *buffers[TW_ROLE_COUNT];
  char *output;  // the whole file
} job;

tw_status run_check(const options *given, tw_error *error) {
  if (given->argument_count != 2 || !given->output) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "give two inputs and an output: A.npy B.npy -o C.npy");
  }
  if (given->scales_file && !given->spec.rhs_format) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "--scales needs --rhs-format");
  }
  return check_one_config(given, error);
}

static tw_status read_inputs(job *run, const problem_spec *spec, tw_error *error) {
  for (int role = 0; role < TW_ROLE_COUNT; role++) {
    if (!run->paths[role]) continue;
    TW_TRY(npy_load(run->paths[role], &run->arrays[role], error));
    run->product.inputs[role] = &run->arrays[role];
  }
  char a_shape[NPY_TEXT_CAPACITY], b_shape[NPY_TEXT_CAPACITY];
  npy_format_shape(&run->arrays[TW_ROLE_A].shape, a_shape);
  npy_format_shape(&run->arrays[TW_ROLE_B].shape, b_shape);
  if (product_plan(spec, &run->product, error) == TW_OK) return TW_OK;
  return prefix_error(error, "cannot multiply %s %s by %s %s", run->paths[TW_ROLE_A], a_shape,
                      run->paths[TW_ROLE_B], b_shape);
}

static tw_status upload(job *run, tw_role role, tw_error *error) {
  npy_array *array = &run->arrays[role];
  const tw_dtype dtype = run->product.dtypes[role];
  const size_t size = array->count * tw_dtype_unit_bytes(dtype);
  TW_TRY(OPENCL_MEMORY.create(&run->on, TW_MAX(size, 1), &run->buffers[role], error));
  if (!size) return TW_OK;
  void *elements = NULL;
  TW_TRY(npy_convert(array, dtype, &elements, error));
  free(array->file);
  array->file = NULL;
  const tw_status status =
      OPENCL_MEMORY.write(&run->on, run->buffers[role], 0, elements, size, error);
  free(elements);
  return status;
}

static tw_status multiply(job *run, size_t result_bytes, tw_error *error) {
  TW_TRY(check_fits(&run->on, &run->product.problem, error));
  TW_TRY(OPENCL_MEMORY.create(&run->on, result_bytes, &run->buffers[TW_ROLE_C], error));
  for (int role = 0; role < TW_ROLE_COUNT; role++) {
    if (!run->paths[role] || upload(run, (tw_role)role, error) == TW_OK) continue;
    return prefix_error(error, "%s", run->paths[role]);
  }
  for (size_t nth = 0; nth < run->product.call_count; nth++) {
    tw_problem problem = product_call(&run->product, nth);
    for (int role = 0; role < TW_ROLE_COUNT; role++) {
      *tw_problem_buffer(&problem, (tw_role)role) = run->buffers[role];
    }
    TW_TRY(tw_matmul(run->on.context, run->on.queue, &problem, 0, NULL, NULL, error));
  }
  return TW_OK;
}

static tw_status run_job(job *run, const options *given, tw_error *error) {
  TW_TRY(read_inputs(run, &given->spec, error));
  const tw_dtype dtype = run->product.dtypes[TW_ROLE_C];
  const size_t result_bytes = run->product.result_count * tw_dtype_unit_bytes(dtype);
  if (result_bytes) {
    TW_TRY(session_open(given, &run->on, error));
    TW_TRY(multiply(run, result_bytes, error));
  }
  run->output = malloc(NPY_TEXT_CAPACITY + result_bytes);
  if (!run->output) return TW_NO_MEMORY(error);
  const size_t header_bytes = npy_format_header(&run->product.result_shape, dtype, run->output);
  if (result_bytes) {
    TW_TRY(OPENCL_MEMORY.read(&run->on, run->buffers[TW_ROLE_C], 0, run->output + header_bytes,
                              result_bytes, error));
  }
  return tw_file_write(given->output, run->output, header_bytes + result_bytes, 0666, error);
}

tw_status run_main(const options *given, tw_error *error) {
  job run = {.paths = {[TW_ROLE_A] = given->arguments[0],
                       [TW_ROLE_B] = given->arguments[1],
                       [TW_ROLE_BIAS] = given->bias_file,
                       [TW_ROLE_B_SCALES] = given->scales_file}};
  const tw_status status = run_job(&run, given, error);
  for (int role = 0; role < TW_ROLE_COUNT; role++) {
    if (run.buffers[role]) OPENCL_MEMORY.destroy(run.buffers[role]);
    free(run.arrays[role].file);
  }
  free(run.output);
  session_close(&run.on);
  return status;
}
