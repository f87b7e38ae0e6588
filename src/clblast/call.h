// A call in CLBlast's terms. The numbers are those of its headers, which the build thus does not
// need.
#ifndef TW_CLBLAST_CALL_H
#define TW_CLBLAST_CALL_H

#include <tilewright/tilewright.h>

enum { ROW_MAJOR = 101, COL_MAJOR = 102, AS_STORED = 111, TRANSPOSED = 112, CONJUGATED = 113 };

// Other status codes are OpenCL's own. The codes for B, C, x and y follow those for A.
enum {
  NOT_IMPLEMENTED = -1024,
  INVALID_MATRIX_A = -1022,
  INVALID_DIMENSION = -1017,
  INVALID_LD_A = -1016,
  INSUFFICIENT_MEMORY_A = -1011,
  INVALID_BATCH_COUNT = -2049,
  NO_DOUBLE_PRECISION = -2044,
  UNKNOWN_ERROR = -2040,
};

typedef enum tw_clblast_routine {
  GEMM,
  GEMM_BATCHED,
  GEMM_STRIDED_BATCHED,
  GEMV,
  GEMM_TEMP_BUFFER_SIZE,
  ROUTINE_COUNT,
} tw_clblast_routine;

typedef struct tw_clblast_operand {
  cl_mem buffer;
  size_t offset;
  size_t ld;              // or a vector's increment
  size_t stride;          // in GEMM_STRIDED_BATCHED
  const size_t *offsets;  // in GEMM_BATCHED, in place of `offset`
} tw_clblast_operand;

// In GEMV, b is x and c is y, and A is m x n before it is transposed.
typedef struct tw_clblast_call {
  tw_clblast_routine routine;
  tw_dtype dtype;
  int layout, a_transpose, b_transpose;
  size_t m, n, k, batch_count;
  const void *alphas, *betas;  // of type `dtype`: one, or in GEMM_BATCHED one for each product
  tw_clblast_operand a, b, c;
  const cl_command_queue *queue;
  cl_event *event;
  size_t *size;  // the result of GEMM_TEMP_BUFFER_SIZE
} tw_clblast_call;

// A queue with what it belongs to.
typedef struct tw_clblast_queue {
  cl_command_queue handle;
  cl_context opencl;
  cl_device_id device;
} tw_clblast_queue;

// The layout of a matrix once it has been transposed as the call asks.
static inline tw_layout tw_clblast_layout(const tw_clblast_call *call, int transpose) {
  return (call->layout == ROW_MAJOR) == (transpose == AS_STORED) ? TW_ROW_MAJOR : TW_COL_MAJOR;
}

#endif
