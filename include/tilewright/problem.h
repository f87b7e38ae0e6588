// What to compute: D = activation(alpha * A * B + beta * C + bias). Needs no OpenCL header.
// Start from tw_problem_of, or else from zeros and set struct_size and alpha yourself.
#ifndef TILEWRIGHT_PROBLEM_H
#define TILEWRIGHT_PROBLEM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <tilewright/status.h>

#ifdef __cplusplus
extern "C" {
#endif

// The most that m, n, k or the number of matrices in a batch can be. Kernels index with 32-bit
// integers, and step at most one stage past an edge.
#define TW_MAX_EXTENT 2147000000U

// The same type as cl_mem.
typedef struct _cl_mem *tw_buffer;  // NOLINT(bugprone-reserved-identifier,cert-dcl*)

typedef enum tw_dtype {
  TW_DTYPE_DEFAULT = 0,
  TW_F32 = 1,
  TW_F64 = 2,
  TW_F16 = 3,
  TW_BF16 = 4,
  TW_E4M3 = 5,
  TW_E5M2 = 6,
  TW_I8 = 7,
  TW_U8 = 8,
  TW_I32 = 9,
  // Packed types, for A and B only. Their offset, ld and batch strides count bytes.
  // Below a byte, the earlier element takes the lower bits.
  TW_I4 = 10,
  TW_U4 = 11,
  TW_I2 = 12,
  TW_U2 = 13,
  TW_E2M1 = 14,
  // ggml's blocks, as they lie in a GGUF file. They run along k: A row-major, B column-major.
  TW_Q8_0 = 15,
  TW_Q4_0 = 16,
  TW_Q4_1 = 17,
  TW_Q4_K = 18,
  TW_Q6_K = 19,
  TW_MXFP4 = 20,
  TW_Q5_0 = 21,
  TW_Q5_1 = 22,
  TW_Q2_K = 23,
  TW_Q3_K = 24,
  TW_Q5_K = 25,
  TW_IQ4_NL = 26,
  TW_IQ4_XS = 27,
  // Complex: a real and then an imaginary part, in f32 or f64. They mix with no other type.
  TW_C64 = 28,
  TW_C128 = 29,
} tw_dtype;

typedef enum tw_layout { TW_ROW_MAJOR = 0, TW_COL_MAJOR = 1 } tw_layout;

// Lets f32 operands be multiplied in fewer bits, where that is faster.
typedef enum tw_precision {
  TW_PRECISION_FULL = 0,
  TW_PRECISION_TF32 = 1,    // 10 bits of mantissa
  TW_PRECISION_TF32X3 = 2,  // three tf32 products, close to f32
  // These also apply where only one operand is f32.
  TW_PRECISION_F16 = 3,   // so values beyond 65504 may become infinite
  TW_PRECISION_BF16 = 4,  // 7 bits of mantissa
  TW_PRECISION_I8 = 5,    // in blocks of 32 with a scale each; only beside one of ggml's formats
} tw_precision;

typedef enum tw_activation {
  TW_ACTIVATION_NONE = 0,
  TW_RELU = 1,
  TW_GELU = 2,
  TW_GELU_TANH = 3,
  TW_SILU = 4,
} tw_activation;

typedef enum tw_bias_axis {
  TW_BIAS_NONE = 0,
  TW_BIAS_PER_ROW = 1,  // m values
  TW_BIAS_PER_COL = 2,  // n values
} tw_bias_axis;

// Offsets and strides count elements.
typedef struct tw_matrix {
  tw_buffer buffer;
  size_t offset;
  size_t ld;  // from one row to the next (column, if column-major); 0 means no gap
  tw_layout layout;
  tw_dtype dtype;           // default: from the problem's dtype
  size_t batch_strides[2];  // 0 broadcasts an input
} tw_matrix;

// A gapless array that goes with a matrix.
typedef struct tw_array {
  tw_buffer buffer;
  size_t offset;
  tw_dtype dtype;  // default: f32, or for a bias the output's type
  size_t batch_strides[2];
} tw_array;

// An element stands for (stored - zero point) * scale. Scales and zero points are gapless matrices
// in the operand's layout, with one value for each block_rows x block_cols block; an extent of 0
// spans the operand. Each is in use if it has a buffer or a dtype.
typedef struct tw_scaling {
  tw_array scales;
  tw_array zero_points;
  uint32_t block_rows;
  uint32_t block_cols;
} tw_scaling;

// Cuts the m rows of A and of the output into batch[0] groups. Each group is one product of the
// batch, with its own matrix of B. A, C and D have no batch strides.
#define TW_MAX_GROUPS 4096
typedef struct tw_groups {
  size_t struct_size;  // sizeof(tw_groups)
  // On the device, an i32 for each group: its last row plus one. An end counts as no less than the
  // one before, and no more than m. Rows past the last end are not written.
  tw_array ends;
} tw_groups;

// For each product of a batch, which of `count` matrices it takes: an i32 that stands for its first
// coordinate in the batch. A product with an index outside 0 to count - 1 writes nothing.
typedef struct tw_index {
  tw_array indices;
  size_t count;
} tw_index;

// Arrays on the device, with one value for each product of the batch. Each is in use if it has a
// buffer or a dtype, and is gapless if both its batch strides are 0.
typedef struct tw_indexing {
  size_t struct_size;  // sizeof(tw_indexing)
  tw_index a;          // also for A's scaling, and a bias for each row
  tw_index b;          // also for B's scaling, and a bias for each column
  tw_index out;        // for C and D; no two products may share an element
  tw_array alphas;     // in place of alpha: f32, but f64 or complex if A or B is
  tw_array betas;      // in place of beta; C's buffer is then always read
} tw_indexing;

typedef enum tw_argument_kind {
  TW_ARGUMENT_SCALAR = 0,
  TW_ARGUMENT_PER_ROW = 1,      // m gapless values
  TW_ARGUMENT_PER_COL = 2,      // n gapless values
  TW_ARGUMENT_PER_ELEMENT = 3,  // an m x n matrix, in either layout
  TW_ARGUMENT_BATCH_INDEX = 4,  // the product's number in the batch, or its group
} tw_argument_kind;

typedef struct tw_epilogue_argument {
  tw_argument_kind kind;
  double scalar;
  tw_matrix array;  // of any type that an output can have; default: the output's
} tw_epilogue_argument;

// Each is one more parameter of the caller's epilogue, after `col`: a uint for the batch index, and
// else of the type of `value`. Other values, buffers or strides need no new kernel.
#define TW_MAX_EPILOGUE_ARGUMENTS 8
typedef struct tw_epilogue_arguments {
  size_t struct_size;  // sizeof(tw_epilogue_arguments)
  size_t count;
  tw_epilogue_argument list[TW_MAX_EPILOGUE_ARGUMENTS];
} tw_epilogue_arguments;

typedef struct tw_problem {
  size_t struct_size;  // sizeof(tw_problem), so that the struct can grow
  size_t m, n, k;
  double alpha;    // as in BLAS, 0 leaves A and B unread: a plain product needs 1
  double beta;     // 0 leaves C unread
  tw_dtype dtype;  // of every matrix that names none; default f32. C is i32 for i8, f32 for fp8.
  tw_precision precision;
  tw_matrix a;  // m x k
  tw_matrix b;  // k x n
  tw_matrix c;  // m x n
  tw_matrix d;  // in C's layout; with no buffer and no dtype, the result replaces C

  uint32_t batch_rank;  // how many entries of `batch` count: 0, 1 or 2
  size_t batch[2];

  tw_scaling a_scaling;
  tw_scaling b_scaling;

  tw_array bias;
  tw_bias_axis bias_axis;
  tw_activation activation;
  // OpenCL C that defines `float epilogue(float value, uint row, uint col)` (double for f64).
  // It runs last, after the activation.
  const char *epilogue_source;

  const char *config;   // pinned keys, such as "lhs.tiling=ordered,planes=4"; NULL pins nothing
  tw_buffer workspace;  // scratch for this call; NULL borrows from the context's pool

  // Each may be NULL, and is not needed after the call returns.
  const tw_groups *groups;
  const tw_indexing *indexing;  // not with groups
  const tw_epilogue_arguments *epilogue_arguments;

  // For complex types.
  double alpha_imaginary, beta_imaginary;
  uint32_t conjugate_a, conjugate_b;  // if not 0; a real operand is its own conjugate
} tw_problem;

// The buffers of a problem.
typedef enum tw_role {
  TW_ROLE_A = 0,
  TW_ROLE_B = 1,
  TW_ROLE_C = 2,
  TW_ROLE_D = 3,
  TW_ROLE_BIAS = 4,
  TW_ROLE_A_SCALES = 5,
  TW_ROLE_A_ZERO_POINTS = 6,
  TW_ROLE_B_SCALES = 7,
  TW_ROLE_B_ZERO_POINTS = 8,
  TW_ROLE_ENDS = 9,
  TW_ROLE_A_INDICES = 10,
  TW_ROLE_B_INDICES = 11,
  TW_ROLE_OUT_INDICES = 12,
  TW_ROLE_ALPHAS = 13,
  TW_ROLE_BETAS = 14,
  TW_ROLE_FIRST_ARGUMENT = 15,  // the epilogue's others follow
  TW_ROLE_LAST_ARGUMENT = 22,
} tw_role;

// Checks the problem, all but its buffers, and gives the bytes that one of them must hold, offset
// included. That is 0 for a role that is not in use, and for D where the result replaces C.
TW_API tw_status tw_problem_buffer_size(const tw_problem *problem, tw_role role, size_t *size,
                                        tw_error *error);

// C = A * B in gapless row-major f32, which lacks only its buffers.
static inline tw_problem tw_problem_of(size_t m, size_t n, size_t k) {
  tw_problem problem;
  memset(&problem, 0, sizeof problem);  // no one initialiser suits both C11 and C++
  problem.struct_size = sizeof problem;
  problem.m = m;
  problem.n = n;
  problem.k = k;
  problem.alpha = 1;
  return problem;
}

#ifdef __cplusplus
}
#endif
#endif
