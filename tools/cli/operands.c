#include "operands.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "problem/dtype.h"
#include "reference/host_check.h"

enum {
  COPY_ALIGNMENT = 256,  // what a buffer of its own would have
  CHECKED_PRODUCTS = 1 << 22,
  MIN_SAMPLES = 16,
  MAX_SAMPLES = 4096,
};

static tw_status opencl_create(const session *on, size_t size, void **buffer, tw_error *error) {
  cl_int code = CL_SUCCESS;
  *buffer = clCreateBuffer(on->opencl, CL_MEM_READ_WRITE, size, NULL, &code);
  if (code == CL_SUCCESS) return TW_OK;
  return TW_FAIL(error, TW_OUT_OF_MEMORY, "cannot create a buffer of %zu bytes: OpenCL error %d",
                 size, code);
}

static void opencl_destroy(void *buffer) { clReleaseMemObject(buffer); }

static tw_status opencl_write(const session *on, void *buffer, size_t offset, const void *bytes,
                              size_t size, tw_error *error) {
  return TW_CL(
      error, clEnqueueWriteBuffer(on->queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL));
}

static tw_status opencl_read(const session *on, void *buffer, size_t offset, void *bytes,
                             size_t size, tw_error *error) {
  return TW_CL(error,
               clEnqueueReadBuffer(on->queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL));
}

static tw_status opencl_repeat(const session *on, void *buffer, size_t offset, size_t size,
                               tw_error *error) {
  return TW_CL(error,
               clEnqueueCopyBuffer(on->queue, buffer, buffer, 0, offset, size, 0, NULL, NULL));
}

static tw_status opencl_finish(const session *on, tw_error *error) {
  return TW_CL(error, clFinish(on->queue));
}

const memory OPENCL_MEMORY = {opencl_create, opencl_destroy, opencl_write,
                              opencl_read,   opencl_repeat,  opencl_finish};

size_t operands_footprint(const tw_host_data *data) {
  size_t bytes = 0;
  for (int role = 0; role < TW_ROLE_COUNT; role++) {
    bytes += tw_round_up(data->sizes[role], COPY_ALIGNMENT);
  }
  return bytes;
}

tw_status operands_create(const session *on, const memory *kind, const tw_host_data *data,
                          size_t copies, operands *created, tw_error *error) {
  *created = (operands){.on = on, .memory = kind, .data = data, .copies = copies};
  for (int role = 0; role < TW_ROLE_COUNT; role++) {
    if (!data->bytes[role] || !data->sizes[role]) continue;
    const size_t pitch = tw_round_up(data->sizes[role], COPY_ALIGNMENT);
    created->pitches[role] = pitch;
    TW_TRY(kind->create(on, copies * pitch, &created->buffers[role], error));
    void *buffer = created->buffers[role];
    TW_TRY(kind->write(on, buffer, 0, data->bytes[role], data->sizes[role], error));
    for (size_t done = 1; done < copies; done *= 2) {
      TW_TRY(kind->repeat(on, buffer, done * pitch, TW_MIN(done, copies - done) * pitch, error));
    }
  }
  return kind->finish(on, error);
}

void operands_release(operands *held) {
  if (held->memory) held->memory->finish(held->on, NULL);
  for (int role = 0; held->memory && role < TW_ROLE_COUNT; role++) {
    if (held->buffers[role]) held->memory->destroy(held->buffers[role]);
  }
  *held = (operands){0};
}

void *operands_address(const operands *held, tw_role role, size_t copy) {
  return (char *)held->buffers[role] + copy * held->pitches[role];
}

tw_problem operands_problem(const operands *held, size_t copy) {
  tw_problem problem = held->data->problem;
  if (held->data->result_role == TW_ROLE_C) problem.d = (tw_matrix){0};
#define PLACE(operand) \
  { &(operand).offset, (operand).dtype }
  const struct {
    size_t *offset;
    tw_dtype dtype;
  } places[TW_ROLE_COUNT] = {
      PLACE(problem.a),
      PLACE(problem.b),
      PLACE(problem.c),
      PLACE(problem.d),
      PLACE(problem.bias),
      PLACE(problem.a_scaling.scales),
      PLACE(problem.a_scaling.zero_points),
      PLACE(problem.b_scaling.scales),
      PLACE(problem.b_scaling.zero_points),
  };
#undef PLACE
  for (int role = 0; role < TW_ROLE_COUNT; role++) {
    *tw_problem_buffer(&problem, (tw_role)role) = held->buffers[role];
    if (!held->buffers[role]) continue;
    *places[role].offset += copy * held->pitches[role] / tw_dtype_unit_bytes(places[role].dtype);
  }
  return problem;
}

tw_status operands_reset_result(const operands *held, size_t copy, tw_error *error) {
  const tw_role role = held->data->result_role;
  return held->memory->write(held->on, held->buffers[role], copy * held->pitches[role],
                             held->data->bytes[role], held->data->sizes[role], error);
}

tw_status operands_check(const operands *held, size_t copy, double *relative_error,
                         tw_error *error) {
  const tw_host_data *data = held->data;
  const tw_role role = data->result_role;
  void *result = malloc(data->sizes[role]);
  if (!result) return TW_NO_MEMORY(error);
  tw_status status = held->memory->read(held->on, held->buffers[role], copy * held->pitches[role],
                                        result, data->sizes[role], error);
  if (status == TW_OK) {
    const size_t affordable = CHECKED_PRODUCTS / (data->problem.k + 1);
    const size_t samples = TW_MAX(TW_MIN(affordable, MAX_SAMPLES), MIN_SAMPLES);
    status = tw_host_data_check(data, result, samples, relative_error, error);
  }
  free(result);
  return status;
}
