#include "clblast/stand_ins.h"

#include "clblast/contexts.h"
#include "problem/dtype.h"
#include "problem/region.h"
#include "runtime/opencl.h"

enum { MATRIX_COUNT = TW_ROLE_C + 1 };

typedef struct stand_in {
  cl_mem original, copy;
  size_t origin, bytes;  // of what is copied
} stand_in;

typedef struct staging {
  tw_problem problem;
  stand_in stand_ins[MATRIX_COUNT];
  cl_uint count;
  cl_event copied[MATRIX_COUNT];
} staging;

static bool has_flags(cl_mem buffer, cl_mem_flags wanted) {
  cl_mem_flags flags = 0;
  return !clGetMemObjectInfo(buffer, CL_MEM_FLAGS, TW_INTO(flags)) && (flags & wanted);
}

static cl_mem root_of(cl_mem buffer) {
  cl_mem parent = NULL;
  (void)clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, TW_INTO(parent));
  return parent ? parent : buffer;
}

static bool output_needs_copy(const tw_problem *problem) {
  cl_mem output = problem->c.buffer;
  const bool reads_output =
      tw_has_beta(problem) || (problem->indexing && problem->indexing->betas.dtype);
  return has_flags(output, CL_MEM_READ_ONLY | (reads_output ? CL_MEM_WRITE_ONLY : 0)) ||
         root_of(output) == root_of(problem->a.buffer) ||
         root_of(output) == root_of(problem->b.buffer);
}

// Copies all from the matrix's first element to its last, so that its strides stay as they are.
static tw_status copy_in(const tw_clblast_queue *queue, staging *state, tw_role role,
                         tw_matrix *matrix, tw_error *error) {
  size_t end;
  TW_TRY(tw_problem_buffer_size(&state->problem, role, &end, error));
  const size_t origin = matrix->offset * tw_dtype_unit_bytes(state->problem.dtype);
  cl_int code;
  cl_mem copy = clCreateBuffer(queue->opencl, CL_MEM_READ_WRITE, end - origin, NULL, &code);
  TW_TRY(tw_opencl_status(error, code, "clCreateBuffer"));
  state->stand_ins[role] = (stand_in){matrix->buffer, copy, origin, end - origin};
  TW_TRY(TW_CL(error, clEnqueueCopyBuffer(queue->handle, matrix->buffer, copy, origin, 0,
                                          end - origin, 0, NULL, &state->copied[state->count])));
  state->count++;
  matrix->buffer = copy;
  matrix->offset = 0;
  return TW_OK;
}

static tw_status multiply_copies(const tw_clblast_queue *queue, staging *state, cl_event *event,
                                 tw_error *error) {
  tw_problem *problem = &state->problem;
  tw_matrix *matrices[] = {&problem->a, &problem->b, &problem->c};
  const bool needs_copy[] = {has_flags(problem->a.buffer, CL_MEM_WRITE_ONLY),
                             has_flags(problem->b.buffer, CL_MEM_WRITE_ONLY),
                             output_needs_copy(problem)};
  for (tw_role role = TW_ROLE_A; role <= TW_ROLE_C; role++) {
    if (needs_copy[role]) TW_TRY(copy_in(queue, state, role, matrices[role], error));
  }
  if (!state->count) return TW_INVALID_ARGUMENT;  // for the reason that `error` already gives

  const stand_in *output = &state->stand_ins[TW_ROLE_C];
  cl_event product;
  TW_TRY(tw_clblast_matmul(queue, problem, state->count, state->copied,
                           output->copy ? &product : event, error));
  if (!output->copy) return TW_OK;
  const tw_status status =
      TW_CL(error, clEnqueueCopyBuffer(queue->handle, output->copy, output->original, 0,
                                       output->origin, output->bytes, 1, &product, event));
  (void)clReleaseEvent(product);
  return status;
}

tw_status tw_clblast_multiply(const tw_clblast_queue *queue, const tw_problem *problem,
                              cl_event *event, tw_error *error) {
  tw_status status = tw_clblast_matmul(queue, problem, 0, NULL, event, error);
  if (status != TW_INVALID_ARGUMENT) return status;
  staging state = {.problem = *problem};
  status = multiply_copies(queue, &state, event, error);
  // OpenCL keeps these until the work that uses them is done.
  for (cl_uint nth = 0; nth < MATRIX_COUNT; nth++) {
    if (nth < state.count) (void)clReleaseEvent(state.copied[nth]);
    if (state.stand_ins[nth].copy) (void)clReleaseMemObject(state.stand_ins[nth].copy);
  }
  return status;
}
