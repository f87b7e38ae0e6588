#include <stdlib.h>

#include "commands.h"
#include "common/fail.h"
#include "common/numbers.h"
#include "common/output.h"
#include "opencl/operands.h"
#include "options/choices.h"
#include "options/wording.h"
#include "run/product.h"

typedef struct job {
  const char *paths[ROLE_COUNT];
  npy_array arrays[ROLE_COUNT];
  product product;
  session on;
  void *buffers[ROLE_COUNT];
  char *output;  // the whole file
} job;

tw_status run_check(const options *given, tw_error *error) {
  if (given->argument_count != 2 || !given->output) {
    return REFUSE("give two inputs and an output: A.npy B.npy -o C.npy");
  }
  if (given->spec.scales_file && !given->spec.rhs_format) {
    return REFUSE("--scales needs --rhs-format");
  }
  return check_one_config(given, error);
}

static tw_status read_inputs(job *run, const problem_spec *spec, tw_error *error) {
  for (int role = 0; role < ROLE_COUNT; role++) {
    if (!run->paths[role]) continue;
    TRY(npy_load(run->paths[role], &run->arrays[role], error));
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
  const size_t size = array->count * step_bytes(dtype);
  TRY(OPENCL_MEMORY.create(&run->on, MAX(size, 1), &run->buffers[role], error));
  if (!size) return TW_OK;
  void *elements = NULL;
  TRY(npy_convert(array, dtype, &elements, error));
  free(array->file);
  array->file = NULL;
  const tw_status status =
      OPENCL_MEMORY.write(&run->on, run->buffers[role], 0, elements, size, error);
  free(elements);
  return status;
}

static tw_status multiply(job *run, const problem_spec *spec, size_t result_bytes,
                          tw_error *error) {
  TRY(in_option_words(check_fits(&run->on, &run->product.problem, error), spec, error));
  TRY(OPENCL_MEMORY.create(&run->on, result_bytes, &run->buffers[TW_ROLE_C], error));
  for (int role = 0; role < ROLE_COUNT; role++) {
    if (!run->paths[role] || upload(run, (tw_role)role, error) == TW_OK) continue;
    return prefix_error(error, "%s", run->paths[role]);
  }
  for (size_t nth = 0; nth < run->product.call_count; nth++) {
    tw_problem problem = product_call(&run->product, nth);
    bind_buffers(&problem, run->buffers);
    const tw_status status =
        tw_matmul(run->on.context, run->on.queue, &problem, 0, NULL, NULL, error);
    TRY(in_option_words(status, spec, error));
  }
  return TW_OK;
}

static tw_status run_job(job *run, const options *given, tw_error *error) {
  TRY(read_inputs(run, &given->spec, error));
  const tw_dtype dtype = run->product.dtypes[TW_ROLE_C];
  const size_t result_bytes = run->product.result_count * step_bytes(dtype);
  if (result_bytes) {
    TRY(session_open(given, &run->on, error));
    TRY(multiply(run, &given->spec, result_bytes, error));
  }
  run->output = malloc(NPY_TEXT_CAPACITY + result_bytes);
  if (!run->output) return NO_MEMORY(error);
  const size_t header_bytes = npy_format_header(&run->product.result_shape, dtype, run->output);
  if (result_bytes) {
    TRY(OPENCL_MEMORY.read(&run->on, run->buffers[TW_ROLE_C], 0, run->output + header_bytes,
                           result_bytes, error));
  }
  return output_write(given->output, run->output, header_bytes + result_bytes, error);
}

tw_status run_main(const options *given, tw_error *error) {
  job run = {.paths = {[TW_ROLE_A] = given->arguments[0],
                       [TW_ROLE_B] = given->arguments[1],
                       [TW_ROLE_BIAS] = given->bias_file,
                       [TW_ROLE_B_SCALES] = given->spec.scales_file}};
  const tw_status status = run_job(&run, given, error);
  for (int role = 0; role < ROLE_COUNT; role++) {
    if (run.buffers[role]) OPENCL_MEMORY.destroy(run.buffers[role]);
    free(run.arrays[role].file);
  }
  free(run.output);
  session_close(&run.on);
  return status;
}
