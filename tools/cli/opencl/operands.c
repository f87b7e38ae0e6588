#include "opencl/operands.h"

#include <stdlib.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "opencl/gate.h"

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
  return FAIL(error, TW_OUT_OF_MEMORY, "cannot create a buffer of %zu bytes: OpenCL error %d", size,
              code);
}

static void opencl_destroy(void *buffer) { clReleaseMemObject(buffer); }

static tw_status opencl_write(const session *on, void *buffer, size_t offset, const void *bytes,
                              size_t size, tw_error *error) {
  return CALL_CL(
      error, clEnqueueWriteBuffer(on->queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL));
}

static tw_status opencl_read(const session *on, void *buffer, size_t offset, void *bytes,
                             size_t size, tw_error *error) {
  return CALL_CL(
      error, clEnqueueReadBuffer(on->queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL));
}

static tw_status opencl_repeat(const session *on, void *buffer, size_t offset, size_t size,
                               tw_error *error) {
  return CALL_CL(error,
                 clEnqueueCopyBuffer(on->queue, buffer, buffer, 0, offset, size, 0, NULL, NULL));
}

static tw_status opencl_finish(const session *on, tw_error *error) {
  return CALL_CL(error, clFinish(on->queue));
}

const memory OPENCL_MEMORY = {opencl_create, opencl_destroy, opencl_write,
                              opencl_read,   opencl_repeat,  opencl_finish};

static size_t size_of(const tw_reference *data, int role) {
  size_t size = 0;
  tw_reference_data(data, (tw_role)role, &size);
  return size;
}

static size_t touched_size(const tw_reference *data, int role) {
  const tw_problem *problem = tw_reference_problem(data);
  const size_t experts = role == TW_ROLE_B && problem->indexing ? problem->indexing->b.count : 1;
  return size_of(data, role) / experts * MIN(problem->batch[0], experts);
}

size_t operands_bytes(const tw_reference *data) {
  size_t bytes = 0;
  for (int role = 0; role < ROLE_COUNT; role++) bytes += touched_size(data, role);
  return bytes;
}

size_t operands_footprint(const tw_reference *data) {
  size_t bytes = 0;
  for (int role = 0; role < ROLE_COUNT; role++)
    bytes += ROUND_UP(touched_size(data, role), COPY_ALIGNMENT);
  return bytes;
}

static tw_status upload(const operands *held, tw_role role, size_t copy, tw_error *error) {
  size_t size = 0;
  const void *bytes = tw_reference_data(held->data, role, &size);
  return held->memory->write(held->on, held->buffers[role], copy * held->pitches[role], bytes, size,
                             error);
}

tw_status operands_create(const session *on, const memory *kind, const tw_reference *data,
                          size_t copies, operands *created, tw_error *error) {
  *created = (operands){on, kind, data, tw_reference_problem(data), .copies = copies};
  for (int role = 0; role < ROLE_COUNT; role++) {
    const size_t pitch = ROUND_UP(size_of(data, role), COPY_ALIGNMENT);
    if (!pitch) continue;
    created->pitches[role] = pitch;
    TRY(kind->create(on, copies * pitch, &created->buffers[role], error));
    TRY(upload(created, (tw_role)role, 0, error));
    for (size_t done = 1; done < copies; done *= 2) {
      TRY(kind->repeat(on, created->buffers[role], done * pitch, MIN(done, copies - done) * pitch,
                       error));
    }
  }
  if (created->problem->groups) created->groups = *created->problem->groups;
  if (created->problem->indexing) created->indexing = *created->problem->indexing;
  created->groups.ends.buffer = created->buffers[TW_ROLE_ENDS];
  created->indexing.b.indices.buffer = created->buffers[TW_ROLE_B_INDICES];
  return kind->finish(on, error);
}

tw_status operands_add_gate(operands *held, const tw_problem *gated, tw_error *error) {
  const size_t pitch = held->pitches[TW_ROLE_C];
  tw_matrix up = held->problem->c;
  held->epilogue_source = gated->epilogue_source;
  held->arguments = calloc(held->copies, sizeof *held->arguments);
  void *signs = malloc(pitch);
  tw_status status =
      held->arguments && signs ? gate_fill(up.dtype, signs, pitch, error) : NO_MEMORY(error);
  void *buffer = NULL;
  if (status == TW_OK) status = opencl_create(held->on, held->copies * pitch, &buffer, error);
  up.buffer = buffer;
  for (size_t copy = 0; copy < held->copies && status == TW_OK; copy++) {
    up.offset = copy * pitch / step_bytes(up.dtype);
    held->arguments[copy] = *gated->epilogue_arguments;
    held->arguments[copy].list[0].array = up;
    status = opencl_write(held->on, up.buffer, copy * pitch, signs, pitch, error);
  }
  free(signs);
  return status;
}

void operands_release(operands *held) {
  if (held->memory) held->memory->finish(held->on, NULL);
  if (held->arguments && held->arguments->count)
    opencl_destroy(held->arguments->list[0].array.buffer);
  free(held->arguments);
  for (int role = 0; held->memory && role < ROLE_COUNT; role++) {
    if (held->buffers[role]) held->memory->destroy(held->buffers[role]);
  }
  *held = (operands){0};
}

void *operands_address(const operands *held, tw_role role, size_t copy) {
  return (char *)held->buffers[role] + copy * held->pitches[role];
}

// A role's fields in a problem.
typedef struct fields {
  tw_buffer *buffer;
  size_t *offset;
  tw_dtype dtype;
} fields;

static fields fields_of(tw_problem *problem, int role) {
  tw_matrix *const matrices[] = {&problem->a, &problem->b, &problem->c, &problem->d};
  if (role <= TW_ROLE_D) {
    return (fields){&matrices[role]->buffer, &matrices[role]->offset, matrices[role]->dtype};
  }
  tw_array *const arrays[] = {&problem->bias, &problem->a_scaling.scales,
                              &problem->a_scaling.zero_points, &problem->b_scaling.scales,
                              &problem->b_scaling.zero_points};
  tw_array *array = arrays[role - TW_ROLE_BIAS];
  return (fields){&array->buffer, &array->offset, array->dtype};
}

void bind_buffers(tw_problem *problem, void *const buffers[ROLE_COUNT]) {
  for (int role = 0; role < TW_ROLE_ENDS; role++) *fields_of(problem, role).buffer = buffers[role];
}

tw_problem operands_problem(const operands *held, size_t copy) {
  tw_problem problem = *held->problem;
  bind_buffers(&problem, held->buffers);
  if (problem.groups) problem.groups = &held->groups;
  if (problem.indexing) problem.indexing = &held->indexing;
  problem.epilogue_source = held->epilogue_source;
  if (held->arguments) problem.epilogue_arguments = &held->arguments[copy];
  for (int role = 0; role < TW_ROLE_ENDS; role++) {
    if (!held->buffers[role]) continue;
    const fields operand = fields_of(&problem, role);
    *operand.offset += copy * held->pitches[role] / step_bytes(operand.dtype);
  }
  return problem;
}

tw_status operands_reset_result(const operands *held, size_t copy, tw_error *error) {
  return upload(held, TW_ROLE_C, copy, error);
}

tw_status operands_check(const operands *held, size_t copy, double *relative_error,
                         tw_error *error) {
  const size_t size = size_of(held->data, TW_ROLE_C);
  void *result = malloc(size);
  if (!result) return NO_MEMORY(error);
  tw_status status = held->memory->read(held->on, held->buffers[TW_ROLE_C],
                                        copy * held->pitches[TW_ROLE_C], result, size, error);
  if (status == TW_OK) {
    if (held->arguments) gate_undo(held->problem->c.dtype, result, size);
    const size_t affordable = CHECKED_PRODUCTS / (held->problem->k + 1);
    const size_t samples = MAX(MIN(affordable, MAX_SAMPLES), MIN_SAMPLES);
    status = tw_reference_check(held->data, result, MAX(samples, held->least_samples),
                                relative_error, error);
  }
  free(result);
  return status;
}
