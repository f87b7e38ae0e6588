#include "runtime/device_data.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "platform/clock.h"
#include "reference/host_check.h"
#include "runtime/opencl.h"

static tw_status upload(const tw_device_data *data, tw_role role, tw_error *error) {
  const tw_host_data *host = data->host;
  return TW_CL(error, clEnqueueWriteBuffer(data->queue, data->buffers[role], CL_TRUE, 0,
                                           host->sizes[role], host->bytes[role], 0, NULL, NULL));
}

static tw_status create_buffer(const tw_device_data *data, const char *name, size_t size,
                               cl_mem *buffer, tw_error *error) {
  cl_context opencl = NULL;
  TW_TRY(TW_CL(error, clGetCommandQueueInfo(data->queue, CL_QUEUE_CONTEXT, TW_INTO(opencl))));
  cl_int code = CL_SUCCESS;
  *buffer = clCreateBuffer(opencl, CL_MEM_READ_WRITE, size, NULL, &code);
  if (code != CL_INVALID_BUFFER_SIZE) return tw_opencl_status(error, code, "clCreateBuffer");
  return TW_FAIL(error, TW_OUT_OF_MEMORY, "%s needs %zu bytes, more than the device allocates",
                 name, size);
}

static tw_status create_buffers(tw_device_data *data, tw_error *error) {
  for (tw_role role = 0; role < TW_ROLE_COUNT; role++) {
    const size_t size = data->host->sizes[role];
    if (!data->host->bytes[role] || size == 0) continue;
    TW_TRY(create_buffer(data, tw_role_name(role), size, &data->buffers[role], error));
    TW_TRY(upload(data, role, error));
    *(role < TW_OWN_ROLE_COUNT ? tw_problem_buffer(&data->problem, role)
                               : &tw_annex_array(&data->annexes, role)->buffer) =
        data->buffers[role];
  }
  return TW_OK;
}

tw_status tw_device_data_create(cl_command_queue queue, const tw_host_data *host,
                                tw_device_data *data, tw_error *error) {
  *data = (tw_device_data){.host = host, .queue = queue, .problem = host->problem};
  data->problem.workspace = NULL;
  tw_annexes_adopt(&data->annexes, &data->problem);
  for (tw_role role = 0; role < TW_OWN_ROLE_COUNT; role++) {
    *tw_problem_buffer(&data->problem, role) = NULL;
  }
  if (host->result_role == TW_ROLE_C) data->problem.d = (tw_matrix){0};
  const tw_status status = create_buffers(data, error);
  if (status != TW_OK) tw_device_data_release(data);
  return status;
}

void tw_device_data_release(tw_device_data *data) {
  for (tw_role role = 0; role < TW_ROLE_COUNT; role++) {
    if (data->buffers[role]) (void)clReleaseMemObject(data->buffers[role]);
    data->buffers[role] = NULL;
  }
}

tw_status tw_device_data_restore(const tw_device_data *data, tw_error *error) {
  const tw_role role = data->host->result_role;
  return data->buffers[role] ? upload(data, role, error) : TW_OK;
}

static tw_status await(tw_device_data *data, cl_event done, tw_error *error) {
  tw_status status = TW_CL(error, clFlush(data->queue));
  if (status == TW_OK && data->timeout_seconds > 0) {
    bool finished = true;
    status = tw_event_wait_until(done, tw_now() + data->timeout_seconds, &finished, error);
    if (status == TW_OK && !finished) {
      data->timed_out = true;
      status = TW_FAIL(error, TW_OPENCL_FAILED, "the kernel does not end within %g s",
                       data->timeout_seconds);
    }
  }
  // Of the two, only clFinish tells a lack of resources from other faults.
  if (status == TW_OK) status = TW_CL(error, clFinish(data->queue));
  if (status == TW_OK) status = TW_CL(error, clWaitForEvents(1, &done));
  (void)clReleaseEvent(done);
  return status;
}

tw_status tw_device_data_check(tw_device_data *data, cl_event done, size_t samples,
                               double *relative_error, tw_error *error) {
  const tw_role role = data->host->result_role;
  cl_mem output = data->buffers[role];
  TW_TRY(await(data, done, error));
  const size_t size = data->host->sizes[role];
  void *result = malloc(size + 1);
  if (!result) return TW_NO_MEMORY(error);
  tw_status status = TW_OK;
  if (output) {
    status = TW_CL(
        error, clEnqueueReadBuffer(data->queue, output, CL_TRUE, 0, size, result, 0, NULL, NULL));
  }
  if (status == TW_OK) {
    status = tw_host_data_check(data->host, result, samples, relative_error, error);
  }
  if (status == TW_OK && output) status = tw_host_data_check_gaps(data->host, result, error);
  free(result);
  return status;
}

// A kernel that bypasses the caller's epilogue still reads its arrays, since a branch would make
// each read wait for the one before. One buffer of any content stands in for them all.
static tw_status lend_arrays(const tw_device_data *data, const tw_signature *signature,
                             tw_problem *problem, tw_epilogue_arguments *arguments,
                             tw_error *error) {
  const size_t rows = tw_round_up(problem->m, TW_MAX_ALIGNMENT);
  const size_t cols = tw_round_up(problem->n, TW_MAX_ALIGNMENT);
  cl_mem buffer = NULL;
  TW_TRY(create_buffer(data, "an epilogue's array", rows * cols * sizeof(double), &buffer, error));
  for (size_t nth = 0; nth < signature->argument_count; nth++) {
    const tw_argument_class *class = &signature->arguments[nth];
    arguments->list[nth] = (tw_epilogue_argument){
        class->kind, .array = {.buffer = buffer,
                               .dtype = class->dtype,
                               .layout = class->layout,
                               .ld = class->layout == TW_ROW_MAJOR ? cols : rows}};
  }
  problem->epilogue_source = "";
  problem->epilogue_arguments = arguments;
  return TW_OK;
}

tw_status tw_device_data_try(tw_device_data *data, const tw_kernel *kernel,
                             const tw_executable *executable, tw_error *error) {
  tw_problem problem;
  TW_TRY(tw_problem_resolve(&data->problem, &problem, error));
  const tw_workload workload = tw_workload_of(&problem);
  tw_geometry geometry;
  TW_TRY(tw_geometry_of(kernel, &workload, &geometry, error));
  geometry.skips_epilogue = true;
  tw_epilogue_arguments arguments = {sizeof arguments, kernel->signature.argument_count};
  if (arguments.count) TW_TRY(lend_arrays(data, &kernel->signature, &problem, &arguments, error));
  tw_status status = TW_OK;
  if (geometry.workspace_bytes)
    status = create_buffer(data, "workspace", geometry.workspace_bytes, &problem.workspace, error);
  const tw_submission submission = {.queue = data->queue, .in_order = true};
  cl_event done = NULL;
  if (status == TW_OK)
    status = tw_executable_run(executable, kernel, &geometry, &problem, &submission, &done, error);
  if (status == TW_OK) {
    status = tw_device_data_check(data, done, SIZE_MAX, NULL, error);
  } else if (done) {
    (void)clReleaseEvent(done);
  }
  if (problem.workspace && !data->timed_out) (void)clReleaseMemObject(problem.workspace);
  if (arguments.count && !data->timed_out) (void)clReleaseMemObject(arguments.list[0].array.buffer);
  return status;
}
