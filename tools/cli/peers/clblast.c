#include <stdio.h>

#include "common/fail.h"
#include "peers/peer.h"

#define GEMM(name, real)                                                                      \
  int (*(name))(int layout, int transpose_a, int transpose_b, size_t m, size_t n, size_t k,   \
                real alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, \
                size_t ldb, real beta, cl_mem c, size_t c_offset, size_t ldc,                 \
                cl_command_queue *queue, cl_event *event)
#define BATCHED_GEMM(name, real)                                                              \
  int (*(name))(int layout, int transpose_a, int transpose_b, size_t m, size_t n, size_t k,   \
                real alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, \
                size_t b_offset, size_t ldb, size_t b_stride, real beta, cl_mem c,            \
                size_t c_offset, size_t ldc, size_t c_stride, size_t batch,                   \
                cl_command_queue *queue, cl_event *event)

static struct {
  GEMM(sgemm, float);
  GEMM(dgemm, double);
  GEMM(cgemm, cl_float2);
  GEMM(zgemm, cl_double2);
  BATCHED_GEMM(batched_cgemm, cl_float2);
  BATCHED_GEMM(batched_zgemm, cl_double2);
  BATCHED_GEMM(batched_sgemm, float);
  BATCHED_GEMM(batched_dgemm, double);
} clblast;

static tw_status open_clblast(const session *on, char version[PEER_VERSION_CAPACITY],
                              tw_error *error) {
  (void)on;
  static const char *const FILES[] = {TW_LIBRARY_FILE("libclblast.so.1", "clblast.dll"), NULL};
  static const symbol SYMBOLS[] = {{"CLBlastSgemm", &clblast.sgemm},
                                   {"CLBlastDgemm", &clblast.dgemm},
                                   {"CLBlastCgemm", &clblast.cgemm},
                                   {"CLBlastZgemm", &clblast.zgemm},
                                   {"CLBlastCgemmStridedBatched", &clblast.batched_cgemm},
                                   {"CLBlastZgemmStridedBatched", &clblast.batched_zgemm},
                                   {"CLBlastSgemmStridedBatched", &clblast.batched_sgemm},
                                   {"CLBlastDgemmStridedBatched", &clblast.batched_dgemm},
                                   {NULL, NULL}};
  snprintf(version, PEER_VERSION_CAPACITY, "as installed");
  return load_library(FILES, SYMBOLS, error);
}

// Its f16 product sums in f16, which is another job.
static bool adapt_to_clblast(problem_spec *spec) {
  spec->out_dtype = TW_DTYPE_DEFAULT;
  spec->precision = TW_PRECISION_FULL;
  return spec->dtype == TW_F32 || spec->dtype == TW_F64 || is_complex(spec->dtype);
}

static tw_status call_clblast(const contestant *self, size_t copy, tw_error *error) {
  const tw_problem problem = operands_problem(self->operands, copy);
  cl_command_queue queue = self->operands->on->queue;
#define SHAPE                                                                                   \
  BLAS_ROW_MAJOR, blas_transpose(&problem.a), blas_transpose(&problem.b), problem.m, problem.n, \
      problem.k
#define MATRIX(name) problem.name.buffer, problem.name.offset, problem.name.ld
#define BATCH(name) MATRIX(name), problem.name.batch_strides[0]
  const size_t batch = problem.batch[0];
#define CALL(gemm, one, zero)                                                                 \
  (batch == 1 ? clblast.gemm(SHAPE, one, MATRIX(a), MATRIX(b), zero, MATRIX(c), &queue, NULL) \
              : clblast.batched_##gemm(SHAPE, one, BATCH(a), BATCH(b), zero, BATCH(c), batch, \
                                       &queue, NULL))
  const tw_dtype dtype = problem.a.dtype;
  const int code = dtype == TW_C128  ? CALL(zgemm, (cl_double2){{1}}, (cl_double2){{0}})
                   : dtype == TW_C64 ? CALL(cgemm, (cl_float2){{1}}, (cl_float2){{0}})
                   : dtype == TW_F64 ? CALL(dgemm, 1, 0)
                                     : CALL(sgemm, 1, 0);
  return code ? FAIL(error, TW_OPENCL_FAILED, "CLBlast status %d", code) : TW_OK;
}

const peer CLBLAST_PEER = {"clblast",        &OPENCL_MEMORY, open_clblast,
                           adapt_to_clblast, NULL,           call_clblast};
