#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "peers/peer.h"

#define GEMM(name, real)                                                                       \
  void (*(name))(int order, int transpose_a, int transpose_b, int m, int n, int k, real alpha, \
                 const void *a, int lda, const void *b, int ldb, real beta, void *c, int ldc)
#define GEMV(name, real)                                                                       \
  void (*(name))(int order, int transpose, int rows, int cols, real alpha, const void *matrix, \
                 int ld, const void *x, int x_step, real beta, void *y, int y_step)

static struct {
  GEMM(sgemm, float);
  GEMM(dgemm, double);
  GEMM(cgemm, const void *);
  GEMM(zgemm, const void *);
  GEMV(sgemv, float);
  GEMV(dgemv, double);
  GEMV(cgemv, const void *);
  GEMV(zgemv, const void *);
  char *(*core_name)(void);
  char *(*config)(void);
  int (*thread_count)(void);
} blas;

static tw_status open_openblas(const session *on, char version[PEER_VERSION_CAPACITY],
                               tw_error *error) {
  if (!on->info.is_cpu) return FAIL(error, TW_UNSUPPORTED, "the device is not a CPU");
  static const char *const FILES[] = {TW_LIBRARY_FILE("libopenblas.so.0", "libopenblas.dll"), NULL};
  static const symbol SYMBOLS[] = {{"cblas_sgemm", &blas.sgemm},
                                   {"cblas_dgemm", &blas.dgemm},
                                   {"cblas_cgemm", &blas.cgemm},
                                   {"cblas_zgemm", &blas.zgemm},
                                   {"cblas_cgemv", &blas.cgemv},
                                   {"cblas_zgemv", &blas.zgemv},
                                   {"cblas_sgemv", &blas.sgemv},
                                   {"cblas_dgemv", &blas.dgemv},
                                   {"openblas_get_corename", &blas.core_name},
                                   {"openblas_get_config", &blas.config},
                                   {"openblas_get_num_threads", &blas.thread_count},
                                   {NULL, NULL}};
  TRY(load_library(FILES, SYMBOLS, error));
  char release[32] = "";
  if (sscanf(blas.config(), "OpenBLAS %31s", release) != 1) strcpy(release, "unknown version");
  snprintf(version, PEER_VERSION_CAPACITY, "%s, %s kernels, %d threads", release, blas.core_name(),
           blas.thread_count());
  return TW_OK;
}

static bool adapt_to_openblas(problem_spec *spec) {
  if (spec->dtype != TW_F64 && !is_complex(spec->dtype)) spec->dtype = TW_F32;
  spec->out_dtype = TW_DTYPE_DEFAULT;
  spec->precision = TW_PRECISION_FULL;
  return true;
}

// y = M x, for M of `outputs` x k. The vectors have no gaps.
static void gemv(const tw_problem *problem, bool k_is_contiguous, int outputs, const void *matrix,
                 const void *x, void *y) {
  const int transpose = k_is_contiguous ? BLAS_AS_STORED : BLAS_TRANSPOSED;
  const int rows = k_is_contiguous ? outputs : (int)problem->k;
  const int cols = k_is_contiguous ? (int)problem->k : outputs;
  if (is_complex(problem->a.dtype)) {
    (problem->a.dtype == TW_C64 ? blas.cgemv : blas.zgemv)(BLAS_ROW_MAJOR, transpose, rows, cols,
                                                           blas_one(problem->a.dtype), matrix, cols,
                                                           x, 1, blas_zero(), y, 1);
  } else if (problem->a.dtype == TW_F64) {
    blas.dgemv(BLAS_ROW_MAJOR, transpose, rows, cols, 1, matrix, cols, x, 1, 0, y, 1);
  } else {
    blas.sgemv(BLAS_ROW_MAJOR, transpose, rows, cols, 1, matrix, cols, x, 1, 0, y, 1);
  }
}

static void multiply(const tw_problem *problem, const void *a, const void *b, void *c) {
  const int m = (int)problem->m, n = (int)problem->n, k = (int)problem->k;
  const int lda = (int)problem->a.ld, ldb = (int)problem->b.ld;
  const int a_op = blas_transpose(&problem->a), b_op = blas_transpose(&problem->b);
  if (m == 1) {
    gemv(problem, problem->b.layout == TW_COL_MAJOR, n, b, a, c);
  } else if (n == 1) {
    gemv(problem, problem->a.layout == TW_ROW_MAJOR, m, a, b, c);
  } else if (is_complex(problem->a.dtype)) {
    (problem->a.dtype == TW_C64 ? blas.cgemm : blas.zgemm)(BLAS_ROW_MAJOR, a_op, b_op, m, n, k,
                                                           blas_one(problem->a.dtype), a, lda, b,
                                                           ldb, blas_zero(), c, n);
  } else if (problem->a.dtype == TW_F64) {
    blas.dgemm(BLAS_ROW_MAJOR, a_op, b_op, m, n, k, 1, a, lda, b, ldb, 0, c, n);
  } else {
    blas.sgemm(BLAS_ROW_MAJOR, a_op, b_op, m, n, k, 1, a, lda, b, ldb, 0, c, n);
  }
}

static tw_status call_openblas(const contestant *self, size_t copy, tw_error *error) {
  (void)error;
  const tw_problem *problem = self->operands->problem;
  const char *a = operands_address(self->operands, TW_ROLE_A, copy);
  const char *b = operands_address(self->operands, TW_ROLE_B, copy);
  char *c = operands_address(self->operands, TW_ROLE_C, copy);
  const size_t element_bytes = step_bytes(problem->a.dtype);
  for (size_t nth = 0; nth < problem->batch[0]; nth++) {
    const size_t step = nth * element_bytes;
    multiply(problem, a + step * problem->a.batch_strides[0],
             b + step * problem->b.batch_strides[0], c + step * problem->c.batch_strides[0]);
  }
  return TW_OK;
}

const peer OPENBLAS_PEER = {"openblas",        &HOST_MEMORY, open_openblas,
                            adapt_to_openblas, NULL,         call_openblas};
