#include "clblast/routines.h"

#include "clblast/batches.h"
#include "clblast/checks.h"
#include "clblast/report.h"
#include "clblast/stand_ins.h"
#include "problem/codec.h"

static tw_matrix matrix_of(const tw_clblast_operand *operand, tw_layout layout) {
  return (tw_matrix){.buffer = operand->buffer,
                     .offset = operand->offset,
                     .ld = operand->ld,
                     .layout = layout,
                     .batch_strides = {operand->stride}};
}

static tw_problem gemm_problem(const tw_clblast_call *call) {
  tw_problem problem = tw_problem_of(call->m, call->n, call->k);
  problem.a = matrix_of(&call->a, tw_clblast_layout(call, call->a_transpose));
  problem.b = matrix_of(&call->b, tw_clblast_layout(call, call->b_transpose));
  problem.c = matrix_of(&call->c, tw_clblast_layout(call, AS_STORED));
  // The checks have let a short ld pass only where there is a single line.
  if (problem.a.ld < (problem.a.layout == TW_ROW_MAJOR ? call->k : call->m)) problem.a.ld = 0;
  if (problem.b.ld < (problem.b.layout == TW_ROW_MAJOR ? call->n : call->k)) problem.b.ld = 0;
  problem.conjugate_a = call->a_transpose == CONJUGATED;
  problem.conjugate_b = call->b_transpose == CONJUGATED;
  problem.batch_rank = 1;
  problem.batch[0] = call->batch_count;
  return problem;
}

// With gaps between its elements, a row is a column-major matrix whose ld is the increment.
static tw_matrix row_of(const tw_clblast_operand *vector) {
  if (vector->ld > 1) return matrix_of(vector, TW_COL_MAJOR);
  return (tw_matrix){.buffer = vector->buffer, .offset = vector->offset};
}

// Transposed, as a row times a matrix, which is the form that the kernels for vectors have.
static tw_problem gemv_problem(const tw_clblast_call *call) {
  const bool as_stored = call->a_transpose == AS_STORED;
  tw_problem problem =
      as_stored ? tw_problem_of(1, call->m, call->n) : tw_problem_of(1, call->n, call->m);
  problem.a = row_of(&call->b);
  problem.b = matrix_of(&call->a, tw_clblast_layout(call, as_stored ? TRANSPOSED : AS_STORED));
  problem.conjugate_b = call->a_transpose == CONJUGATED;
  // A column-major output has the vector expanded to real numbers, and not the matrix.
  problem.c =
      tw_dtype_is_complex(call->dtype) ? matrix_of(&call->c, TW_COL_MAJOR) : row_of(&call->c);
  return problem;
}

static int code_of(const tw_error *error) {
  switch (error->status) {
    case TW_INVALID_ARGUMENT:
      return CL_INVALID_VALUE;
    case TW_UNSUPPORTED:
      return NOT_IMPLEMENTED;
    case TW_OUT_OF_MEMORY:
      return error->opencl_code ? error->opencl_code : CL_OUT_OF_HOST_MEMORY;
    case TW_COMPILE_FAILED:
      return CL_BUILD_PROGRAM_FAILURE;
    default:
      return error->opencl_code ? error->opencl_code : UNKNOWN_ERROR;
  }
}

static int run(const tw_clblast_call *call, const tw_clblast_queue *queue, tw_error *error) {
  if (call->routine == GEMM_TEMP_BUFFER_SIZE) {
    // Scratch comes from the context's pool. But a program cannot create a buffer of no bytes.
    *call->size = tw_dtype_unit_bytes(call->dtype);
    return CL_SUCCESS;
  }
  tw_problem problem = call->routine == GEMV ? gemv_problem(call) : gemm_problem(call);
  problem.dtype = call->dtype;
  const tw_dtype part = tw_part_dtype(call->dtype);
  problem.alpha = tw_decode(part, call->alphas, 0);
  problem.beta = tw_decode(part, call->betas, 0);
  if (tw_dtype_is_complex(call->dtype)) {
    problem.alpha_imaginary = tw_decode(part, call->alphas, 1);
    problem.beta_imaginary = tw_decode(part, call->betas, 1);
  }
  const tw_status status = call->routine == GEMM_BATCHED
                               ? tw_clblast_multiply_batch(queue, call, &problem, error)
                               : tw_clblast_multiply(queue, &problem, call->event, error);
  return status == TW_OK ? CL_SUCCESS : code_of(error);
}

int tw_clblast_serve(const tw_clblast_call *call) {
  tw_error error;
  tw_clblast_queue queue;
  int code = tw_clblast_check(call, &queue, &error);
  if (code == CL_SUCCESS) code = run(call, &queue, &error);
  tw_clblast_record(call->routine, code, &error);
  return code;
}
