// cuBLAS is column-major, so it gets C' = B' A': our B is its first operand.
#include <CL/cl_ext.h>
#include <stdio.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "peers/cuda_api.h"
#include "peers/peer.h"

enum { WORKSPACE_BYTES = 32 << 20, NVIDIA_VENDOR_ID = 0x10DE };

static cuda_api cuda;
static void *blas_handle, *workspace;

// fp8 goes through cuBLASLt. Each problem replaces the last one's descriptors.
static struct {
  void *handle, *preference, *desc;
  void *layouts[3];  // by role
  lt_heuristic choice;
} lt;

static const int CUDA_TYPES[] = {
    [TW_F32] = CUDA_F32,   [TW_F64] = CUDA_F64,   [TW_F16] = CUDA_F16,
    [TW_BF16] = CUDA_BF16, [TW_E4M3] = CUDA_E4M3, [TW_I8] = CUDA_I8,
    [TW_I32] = CUDA_I32,   [TW_C64] = CUDA_C64,   [TW_C128] = CUDA_C128,
};

static tw_status cuda_status(int code, const char *function, tw_error *error) {
  return code ? FAIL(error, TW_OPENCL_FAILED, "%s gives status %d", function, code) : TW_OK;
}

#define CUDA_CALL(function, ...) cuda_status(cuda.function(__VA_ARGS__), #function, error)
#define SYMBOL(function) \
  { #function, &cuda.function }

static tw_status cuda_create(const session *on, size_t size, void **buffer, tw_error *error) {
  (void)on;
  return CUDA_CALL(cudaMalloc, buffer, size);
}

static void cuda_destroy(void *buffer) { cuda.cudaFree(buffer); }

static tw_status cuda_write(const session *on, void *buffer, size_t offset, const void *bytes,
                            size_t size, tw_error *error) {
  (void)on;
  return CUDA_CALL(cudaMemcpy, (char *)buffer + offset, bytes, size, CUDA_MEMCPY_DEFAULT);
}

static tw_status cuda_read(const session *on, void *buffer, size_t offset, void *bytes, size_t size,
                           tw_error *error) {
  return cuda_write(on, bytes, 0, (char *)buffer + offset, size, error);
}

static tw_status cuda_repeat(const session *on, void *buffer, size_t offset, size_t size,
                             tw_error *error) {
  return cuda_write(on, buffer, offset, buffer, size, error);
}

static tw_status cuda_finish(const session *on, tw_error *error) {
  (void)on;
  return cuda_status(cuda.cudaDeviceSynchronize(), "cudaDeviceSynchronize", error);
}

static const memory CUDA_MEMORY = {cuda_create, cuda_destroy, cuda_write,
                                   cuda_read,   cuda_repeat,  cuda_finish};

static tw_status load_cuda(tw_error *error) {
#define FILES(name) \
  (const char *const[]) { name ".so.13", name ".so.12", "/usr/local/cuda/lib64/" name ".so", NULL }
  static const symbol RUNTIME[] = {SYMBOL(cudaDeviceGetByPCIBusId),
                                   SYMBOL(cudaGetDeviceCount),
                                   SYMBOL(cudaSetDevice),
                                   SYMBOL(cudaMalloc),
                                   SYMBOL(cudaFree),
                                   SYMBOL(cudaMemcpy),
                                   SYMBOL(cudaDeviceSynchronize),
                                   {NULL, NULL}};
  static const symbol LT[] = {SYMBOL(cublasLtCreate),
                              SYMBOL(cublasLtMatmulDescCreate),
                              SYMBOL(cublasLtMatmulDescSetAttribute),
                              SYMBOL(cublasLtMatrixLayoutCreate),
                              SYMBOL(cublasLtMatrixLayoutSetAttribute),
                              SYMBOL(cublasLtMatrixLayoutDestroy),
                              SYMBOL(cublasLtMatmulPreferenceCreate),
                              SYMBOL(cublasLtMatmulPreferenceSetAttribute),
                              SYMBOL(cublasLtMatmulAlgoGetHeuristic),
                              SYMBOL(cublasLtMatmul),
                              {NULL, NULL}};
  static const symbol BLAS[] = {
      SYMBOL(cublasCreate_v2), SYMBOL(cublasGetVersion_v2),        SYMBOL(cublasSetWorkspace_v2),
      SYMBOL(cublasGemmEx),    SYMBOL(cublasGemmStridedBatchedEx), {NULL, NULL}};
  TRY(load_library(FILES("libcudart"), RUNTIME, error));
  TRY(load_library(FILES("libcublasLt"), LT, error));
  return load_library(FILES("libcublas"), BLAS, error);
}

static tw_status select_same_card(cl_device_id device, tw_error *error) {
  int count = 0;
  TRY(CUDA_CALL(cudaGetDeviceCount, &count));
  int index = 0;
  if (count > 1) {
    cl_device_pci_bus_info_khr pci;
    TRY(CALL_CL(error, clGetDeviceInfo(device, CL_DEVICE_PCI_BUS_INFO_KHR, INTO(pci))));
    char address[40];
    snprintf(address, sizeof address, "%04x:%02x:%02x.%x", pci.pci_domain, pci.pci_bus,
             pci.pci_device, pci.pci_function);
    TRY(CUDA_CALL(cudaDeviceGetByPCIBusId, &index, address));
  }
  return CUDA_CALL(cudaSetDevice, index);
}

static tw_status open_cublas(const session *on, char version[PEER_VERSION_CAPACITY],
                             tw_error *error) {
  cl_uint vendor = 0;
  clGetDeviceInfo(on->device, CL_DEVICE_VENDOR_ID, INTO(vendor));
  if (vendor != NVIDIA_VENDOR_ID) {
    return FAIL(error, TW_UNSUPPORTED, "the device is not an NVIDIA GPU");
  }
  TRY(load_cuda(error));
  TRY(select_same_card(on->device, error));
  TRY(CUDA_CALL(cublasCreate_v2, &blas_handle));
  TRY(CUDA_CALL(cudaMalloc, &workspace, WORKSPACE_BYTES));
  TRY(CUDA_CALL(cublasSetWorkspace_v2, blas_handle, workspace, WORKSPACE_BYTES));
  int number = 0;
  TRY(CUDA_CALL(cublasGetVersion_v2, blas_handle, &number));
  snprintf(version, PEER_VERSION_CAPACITY, "%d.%d.%d", number / 10000, number / 100 % 100,
           number % 100);
  return TW_OK;
}

static bool adapt_to_cublas(problem_spec *spec) {
  const tw_dtype out = spec->out_dtype;
  if (spec->precision != TW_PRECISION_TF32) spec->precision = TW_PRECISION_FULL;
  switch (spec->dtype) {
    case TW_F16:
    case TW_BF16:
      if (out != TW_F32) spec->out_dtype = TW_DTYPE_DEFAULT;
      return true;
    case TW_E4M3:
    case TW_E5M2:  // it has fp8 in one layout only, and no product of two e5m2 operands
      spec->dtype = TW_E4M3;
      spec->layout = "nt";
      if (out != TW_F16 && out != TW_BF16) spec->out_dtype = TW_DTYPE_DEFAULT;
      return true;
    default:
      spec->out_dtype = TW_DTYPE_DEFAULT;
      return spec->dtype == TW_F32 || spec->dtype == TW_F64 || spec->dtype == TW_I8 ||
             is_complex(spec->dtype);
  }
}

static tw_status describe_matrix(const tw_problem *problem, tw_role role, const tw_matrix *matrix,
                                 size_t outer, tw_error *error) {
  void **layout = &lt.layouts[role];
  if (*layout) cuda.cublasLtMatrixLayoutDestroy(*layout);
  *layout = NULL;
  TRY(CUDA_CALL(cublasLtMatrixLayoutCreate, layout, CUDA_TYPES[matrix->dtype], matrix->ld, outer,
                (int64_t)matrix->ld));
  const int32_t batch = (int32_t)problem->batch[0];
  const int64_t stride = (int64_t)matrix->batch_strides[0];
  TRY(CUDA_CALL(cublasLtMatrixLayoutSetAttribute, *layout, LT_LAYOUT_BATCH_COUNT, &batch,
                sizeof batch));
  return CUDA_CALL(cublasLtMatrixLayoutSetAttribute, *layout, LT_LAYOUT_BATCH_STRIDE, &stride,
                   sizeof stride);
}

static tw_status open_lt(tw_error *error) {
  const int32_t transposed = 1, as_stored = 0;
  const int8_t off = 0;
  const uint64_t bytes = WORKSPACE_BYTES;
  TRY(CUDA_CALL(cublasLtMatmulDescCreate, &lt.desc, COMPUTE_F32, CUDA_F32));
  TRY(CUDA_CALL(cublasLtMatmulDescSetAttribute, lt.desc, LT_DESC_TRANSPOSE_A, &transposed,
                sizeof transposed));
  TRY(CUDA_CALL(cublasLtMatmulDescSetAttribute, lt.desc, LT_DESC_TRANSPOSE_B, &as_stored,
                sizeof as_stored));
  TRY(CUDA_CALL(cublasLtMatmulDescSetAttribute, lt.desc, LT_DESC_FAST_ACCUMULATION, &off,
                sizeof off));
  TRY(CUDA_CALL(cublasLtMatmulPreferenceCreate, &lt.preference));
  TRY(CUDA_CALL(cublasLtMatmulPreferenceSetAttribute, lt.preference, LT_PREFERENCE_WORKSPACE_BYTES,
                &bytes, sizeof bytes));
  return CUDA_CALL(cublasLtCreate, &lt.handle);
}

static tw_status prepare_cublas(const tw_problem *problem, tw_error *error) {
  if (problem->a.dtype != TW_E4M3) return TW_OK;
  if (!lt.handle) TRY(open_lt(error));
  TRY(describe_matrix(problem, TW_ROLE_A, &problem->a, problem->m, error));
  TRY(describe_matrix(problem, TW_ROLE_B, &problem->b, problem->n, error));
  TRY(describe_matrix(problem, TW_ROLE_C, &problem->c, problem->m, error));
  int found = 0;
  TRY(CUDA_CALL(cublasLtMatmulAlgoGetHeuristic, lt.handle, lt.desc, lt.layouts[TW_ROLE_B],
                lt.layouts[TW_ROLE_A], lt.layouts[TW_ROLE_C], lt.layouts[TW_ROLE_C], lt.preference,
                1, &lt.choice, &found));
  return found ? TW_OK : FAIL(error, TW_UNSUPPORTED, "cuBLASLt has no kernel for this problem");
}

static int compute_type(const tw_problem *problem) {
  if (needs_f64(problem->a.dtype)) return COMPUTE_F64;
  if (problem->a.dtype == TW_I8) return COMPUTE_I32;
  const bool has_f32 = problem->a.dtype == TW_F32 || problem->a.dtype == TW_C64;
  const bool tf32 = has_f32 && problem->precision == TW_PRECISION_TF32;
  return tf32 ? COMPUTE_TF32 : COMPUTE_F32;
}

static tw_status call_cublas(const contestant *self, size_t copy, tw_error *error) {
  const tw_problem *problem = self->operands->problem;
  const void *a = operands_address(self->operands, TW_ROLE_A, copy);
  const void *b = operands_address(self->operands, TW_ROLE_B, copy);
  void *c = operands_address(self->operands, TW_ROLE_C, copy);
  const int compute = compute_type(problem);
  const void *one = blas_one(problem->a.dtype);
  if (problem->a.dtype == TW_E4M3) {
    return CUDA_CALL(cublasLtMatmul, lt.handle, lt.desc, one, b, lt.layouts[TW_ROLE_B], a,
                     lt.layouts[TW_ROLE_A], blas_zero(), c, lt.layouts[TW_ROLE_C], c,
                     lt.layouts[TW_ROLE_C], lt.choice.algorithm, workspace, WORKSPACE_BYTES, NULL);
  }
#define SHAPE                                                                            \
  problem->b.layout == TW_COL_MAJOR, problem->a.layout == TW_COL_MAJOR, (int)problem->n, \
      (int)problem->m, (int)problem->k
#define MATRIX(name) name, CUDA_TYPES[problem->name.dtype], (int)problem->name.ld
#define BATCH(name) MATRIX(name), (long long)problem->name.batch_strides[0]
  if (problem->batch[0] == 1) {
    return CUDA_CALL(cublasGemmEx, blas_handle, SHAPE, one, MATRIX(b), MATRIX(a), blas_zero(),
                     MATRIX(c), compute, BLAS_GEMM_DEFAULT);
  }
  return CUDA_CALL(cublasGemmStridedBatchedEx, blas_handle, SHAPE, one, BATCH(b), BATCH(a),
                   blas_zero(), BATCH(c), (int)problem->batch[0], compute, BLAS_GEMM_DEFAULT);
}

const peer CUBLAS_PEER = {"cublas",        &CUDA_MEMORY,   open_cublas,
                          adapt_to_cublas, prepare_cublas, call_cublas};
