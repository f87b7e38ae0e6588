// The few parts of CUDA, cuBLAS and cuBLASLt that the benchmark calls. Every call returns 0 on
// success; enums are ints and handles are pointers.
#ifndef TW_CLI_CUDA_API_H
#define TW_CLI_CUDA_API_H

#include <stddef.h>
#include <stdint.h>

enum {
  CUDA_MEMCPY_DEFAULT = 4,
  CUDA_F32 = 0,
  CUDA_F64 = 1,
  CUDA_F16 = 2,
  CUDA_I8 = 3,
  CUDA_C64 = 4,
  CUDA_C128 = 5,
  CUDA_I32 = 10,
  CUDA_BF16 = 14,
  CUDA_E4M3 = 28,
  BLAS_GEMM_DEFAULT = -1,
  COMPUTE_F32 = 68,
  COMPUTE_F64 = 70,
  COMPUTE_I32 = 72,
  COMPUTE_TF32 = 77,
  LT_DESC_TRANSPOSE_A = 3,
  LT_DESC_TRANSPOSE_B = 4,
  LT_DESC_FAST_ACCUMULATION = 25,
  LT_LAYOUT_BATCH_COUNT = 5,
  LT_LAYOUT_BATCH_STRIDE = 6,
  LT_PREFERENCE_WORKSPACE_BYTES = 1,
};

typedef struct lt_heuristic {
  uint64_t algorithm[8];
  size_t workspace_bytes;
  int state;
  float waves;
  int reserved[4];
} lt_heuristic;

typedef struct cuda_api {
  int (*cudaDeviceGetByPCIBusId)(int *device, const char *address);
  int (*cudaGetDeviceCount)(int *count);
  int (*cudaSetDevice)(int device);
  int (*cudaMalloc)(void **buffer, size_t size);
  int (*cudaFree)(void *buffer);
  int (*cudaMemcpy)(void *to, const void *from, size_t size, int kind);
  int (*cudaDeviceSynchronize)(void);

  int (*cublasCreate_v2)(void **handle);
  int (*cublasGetVersion_v2)(void *handle, int *version);
  int (*cublasSetWorkspace_v2)(void *handle, void *workspace, size_t size);
  int (*cublasGemmEx)(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                      const void *alpha, const void *a, int a_type, int lda, const void *b,
                      int b_type, int ldb, const void *beta, void *c, int c_type, int ldc,
                      int compute_type, int algorithm);
  int (*cublasGemmStridedBatchedEx)(void *handle, int transpose_a, int transpose_b, int m, int n,
                                    int k, const void *alpha, const void *a, int a_type, int lda,
                                    long long a_stride, const void *b, int b_type, int ldb,
                                    long long b_stride, const void *beta, void *c, int c_type,
                                    int ldc, long long c_stride, int batch, int compute_type,
                                    int algorithm);

  int (*cublasLtCreate)(void **handle);
  int (*cublasLtMatmulDescCreate)(void **desc, int compute_type, int scale_type);
  int (*cublasLtMatmulDescSetAttribute)(void *desc, int key, const void *value, size_t size);
  int (*cublasLtMatrixLayoutCreate)(void **layout, int type, uint64_t rows, uint64_t cols,
                                    int64_t ld);
  int (*cublasLtMatrixLayoutSetAttribute)(void *layout, int key, const void *value, size_t size);
  int (*cublasLtMatrixLayoutDestroy)(void *layout);
  int (*cublasLtMatmulPreferenceCreate)(void **preference);
  int (*cublasLtMatmulPreferenceSetAttribute)(void *preference, int key, const void *value,
                                              size_t size);
  int (*cublasLtMatmulAlgoGetHeuristic)(void *handle, void *desc, void *a_layout, void *b_layout,
                                        void *c_layout, void *d_layout, void *preference,
                                        int capacity, lt_heuristic *results, int *count);
  int (*cublasLtMatmul)(void *handle, void *desc, const void *alpha, const void *a, void *a_layout,
                        const void *b, void *b_layout, const void *beta, const void *c,
                        void *c_layout, void *d, void *d_layout, const void *algorithm,
                        void *workspace, size_t workspace_bytes, void *stream);
} cuda_api;

#endif
