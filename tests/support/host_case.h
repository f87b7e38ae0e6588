// A matmul's operands on the host.
// Inputs lie in NaN (junk, for integers), which also fills all that the call must not read.
// The output lies in a guard pattern.
#ifndef TW_TESTS_HOST_CASE_H
#define TW_TESTS_HOST_CASE_H

#include "problem/problem.h"

typedef enum case_data {
  DATA_INTEGERS,  // small ones: the result must be exact
  DATA_RANDOM,    // the result must be within a bound that follows from the types
  DATA_NONE,      // the test writes the values, and judges the result
} case_data;

// How a matrix that gives no ld is laid out. With the last two, every shape has the same alignment
// class, and so can share a kernel.
typedef enum case_pitch {
  PITCH_GAPLESS,
  PITCH_ALIGNED,  // to 16 bytes, with a gap after each slice
  PITCH_ODD,      // offset and ld aligned as badly as the type allows
} case_pitch;

typedef struct matmul_case {
  // Well formed, with no struct_size and no buffers. A dtype puts D, scales or zero points in use.
  // A role with no batch strides gets a matrix of its own for each member of the batch.
  tw_problem problem;
  unsigned broadcast;  // 1 << role for each input whose zero batch strides stay
  case_data data;
  case_pitch pitch;
  bool tight;  // no margins round the operands, for tools that watch a buffer's bounds
  uint64_t seed;
  double (*epilogue)(double value, size_t row, size_t col);  // the same as epilogue_source
} matmul_case;

typedef struct case_array {
  tw_dtype dtype;  // TW_DTYPE_DEFAULT: not in use
  tw_layout layout;
  size_t rows, cols;
  size_t start, pitch, batch_strides[2];  // in bytes
  uint8_t *bytes;                         // the buffer before the call
  size_t size;
} case_array;

typedef struct host_case {
  matmul_case spec;  // its problem has the margins and strides; it lacks only buffers
  size_t batch[2];
  case_array arrays[TW_OWN_ROLE_COUNT];
  tw_role output;  // C or D
} host_case;

// Exits if memory runs out.
void host_case_create(const matmul_case *spec, host_case *host);
void host_case_release(host_case *host);

// The byte at which a row (a column, if column-major) of one matrix of the batch starts.
size_t host_case_slice(const host_case *host, tw_role role, size_t batch, size_t slice);
size_t case_array_slices(const case_array *array);
size_t case_array_slice_length(const case_array *array);  // in elements
// Whether the call may read that role.
bool host_case_reads(const host_case *host, tw_role role);
// An element of `bytes`, which is the role's buffer before or after the call.
double host_case_get(const host_case *host, tw_role role, const uint8_t *bytes, size_t batch,
                     size_t row, size_t col);
// Replaces an element of a type that is not packed.
void host_case_set(host_case *host, tw_role role, size_t batch, size_t row, size_t col,
                   double value);

// The zero point or the scale, as `role` says, of an element of its operand; `absent` without one.
double host_case_scaling(const host_case *host, tw_role role, size_t batch, size_t row, size_t col,
                         double absent);

// Zeroed. Exits if memory runs out.
void *test_allocate(size_t bytes);

#endif
