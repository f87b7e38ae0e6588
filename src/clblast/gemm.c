// CLBlast's gemm entry points, with its arguments, its order of checks and its status codes.
// The values are those of clblast_c.h, which is thus not needed to build the layer.
#include <CL/cl_half.h>
#include <dlfcn.h>

#include "clblast/contexts.h"
#include "problem/dtype.h"

enum { ROW_MAJOR = 101, COL_MAJOR = 102, AS_STORED = 111, TRANSPOSED = 112, CONJUGATED = 113 };

// Other codes are OpenCL's own. Those for B and C follow A's.
enum {
  INVALID_MATRIX_A = -1022,
  INVALID_DIMENSION = -1017,
  INVALID_LD_A = -1016,
  INSUFFICIENT_MEMORY_A = -1011,
  NOT_IMPLEMENTED = -1024,
  INVALID_BATCH_COUNT = -2049,
  NO_DOUBLE_PRECISION = -2044,
  UNKNOWN_ERROR = -2040,
};

static bool is_transpose(int value) { return value >= AS_STORED && value <= CONJUGATED; }

static tw_layout layout_of(int layout, int transpose) {
  return (layout == ROW_MAJOR) == (transpose == AS_STORED) ? TW_ROW_MAJOR : TW_COL_MAJOR;
}

// `nth` is 0 for A, 1 for B and 2 for C.
static int check_matrix(const tw_problem *problem, const tw_matrix *matrix, size_t rows,
                        size_t cols, int nth) {
  const size_t inner = matrix->layout == TW_ROW_MAJOR ? cols : rows;
  const size_t outer = matrix->layout == TW_ROW_MAJOR ? rows : cols;
  if (matrix->ld < inner) return INVALID_LD_A + nth;

  size_t bytes;
  if (clGetMemObjectInfo(matrix->buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL) != CL_SUCCESS) {
    return INVALID_MATRIX_A + nth;
  }
  size_t lines;
  size_t batches;
  size_t end;
  const bool overflows =
      __builtin_mul_overflow(matrix->ld, outer - 1, &lines) ||
      __builtin_mul_overflow(matrix->batch_strides[0], problem->batch[0] - 1, &batches) ||
      __builtin_add_overflow(lines, batches, &end) || __builtin_add_overflow(end, inner, &end) ||
      __builtin_add_overflow(end, matrix->offset, &end);
  const bool fits = !overflows && end <= bytes / tw_dtype_unit_bytes(problem->dtype);
  return fits ? CL_SUCCESS : INSUFFICIENT_MEMORY_A + nth;
}

static int code_of(const tw_error *error, tw_dtype dtype) {
  switch (error->status) {
    case TW_INVALID_ARGUMENT:
      return CL_INVALID_VALUE;
    case TW_UNSUPPORTED:
      return dtype == TW_F64 ? NO_DOUBLE_PRECISION : NOT_IMPLEMENTED;
    case TW_OUT_OF_MEMORY:
      return error->opencl_code ? error->opencl_code : CL_OUT_OF_HOST_MEMORY;
    case TW_COMPILE_FAILED:
      return CL_BUILD_PROGRAM_FAILURE;
    default:
      return error->opencl_code ? error->opencl_code : UNKNOWN_ERROR;
  }
}

static int gemm(tw_problem *problem, int layout, int a_transpose, int b_transpose,
                const cl_command_queue *queue, cl_event *event) {
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  if (layout != ROW_MAJOR && layout != COL_MAJOR) return CL_INVALID_VALUE;
  if (!is_transpose(a_transpose) || !is_transpose(b_transpose)) return CL_INVALID_VALUE;
  problem->a.layout = layout_of(layout, a_transpose);
  problem->b.layout = layout_of(layout, b_transpose);
  problem->c.layout = layout_of(layout, AS_STORED);

  if (!problem->batch[0]) return INVALID_BATCH_COUNT;
  if (!problem->m || !problem->n || !problem->k || !problem->c.batch_strides[0]) {
    return INVALID_DIMENSION;
  }
  int code = check_matrix(problem, &problem->a, problem->m, problem->k, 0);
  if (code == CL_SUCCESS) code = check_matrix(problem, &problem->b, problem->k, problem->n, 1);
  if (code == CL_SUCCESS) code = check_matrix(problem, &problem->c, problem->m, problem->n, 2);
  if (code != CL_SUCCESS) return code;

  tw_error error;
  if (tw_clblast_matmul(*queue, problem, event, &error) == TW_OK) return CL_SUCCESS;
  return code_of(&error, problem->dtype);
}

#define MATRIX(x)                                                                             \
  {                                                                                           \
    .buffer = x##_buffer, .offset = x##_offset, .ld = x##_ld, .batch_strides = { x##_stride } \
  }

#define DEFINE_GEMM(name, scalar, element_dtype, to_double)                                       \
  TW_API int name##StridedBatched(int layout, int a_transpose, int b_transpose, size_t m,         \
                                  size_t n, size_t k, scalar alpha, cl_mem a_buffer,              \
                                  size_t a_offset, size_t a_ld, size_t a_stride, cl_mem b_buffer, \
                                  size_t b_offset, size_t b_ld, size_t b_stride, scalar beta,     \
                                  cl_mem c_buffer, size_t c_offset, size_t c_ld, size_t c_stride, \
                                  size_t batch_count, cl_command_queue *queue, cl_event *event) { \
    tw_problem problem = {.struct_size = sizeof problem,                                          \
                          .m = m,                                                                 \
                          .n = n,                                                                 \
                          .k = k,                                                                 \
                          .alpha = to_double(alpha),                                              \
                          .beta = to_double(beta),                                                \
                          .dtype = (element_dtype),                                               \
                          .a = MATRIX(a),                                                         \
                          .b = MATRIX(b),                                                         \
                          .c = MATRIX(c),                                                         \
                          .batch_rank = 1,                                                        \
                          .batch = {batch_count}};                                                \
    return gemm(&problem, layout, a_transpose, b_transpose, queue, event);                        \
  }                                                                                               \
  TW_API int name(int layout, int a_transpose, int b_transpose, size_t m, size_t n, size_t k,     \
                  scalar alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_mem b_buffer,   \
                  size_t b_offset, size_t b_ld, scalar beta, cl_mem c_buffer, size_t c_offset,    \
                  size_t c_ld, cl_command_queue *queue, cl_event *event) {                        \
    return name##StridedBatched(layout, a_transpose, b_transpose, m, n, k, alpha, a_buffer,       \
                                a_offset, a_ld, 1, b_buffer, b_offset, b_ld, 1, beta, c_buffer,   \
                                c_offset, c_ld, 1, 1, queue, event);                              \
  }

DEFINE_GEMM(CLBlastSgemm, float, TW_F32, (double))
DEFINE_GEMM(CLBlastDgemm, double, TW_F64, (double))
DEFINE_GEMM(CLBlastHgemm, cl_half, TW_F16, cl_half_to_float)

// Also clears the cache of the real CLBlast, if it is loaded behind the layer.
TW_API int CLBlastClearCache(void) {
  tw_clblast_forget_contexts();
  int (*clear_next)(void) = (int (*)(void))dlsym(RTLD_NEXT, "CLBlastClearCache");
  return clear_next ? clear_next() : CL_SUCCESS;
}
