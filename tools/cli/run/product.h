// Reads arrays as numpy.matmul does, and states their product as problems for the library.
#ifndef TW_CLI_PRODUCT_H
#define TW_CLI_PRODUCT_H

#include "common/numbers.h"
#include "options/spec.h"
#include "run/npy.h"

// Neighbouring batch axes that broadcast alike, merged into one.
typedef struct batch_axis {
  size_t extent;
  size_t strides[3];  // of A, B and C, by role
} batch_axis;

typedef struct product {
  // By role: A and B, and those of the bias and B's scales that are there. The rest are NULL.
  npy_array *inputs[ROLE_COUNT];

  // What product_plan works out.
  tw_dtype dtypes[ROLE_COUNT];    // to upload each input as, in C order; and the result's
  tw_problem problem;             // over the two innermost batch axes
  batch_axis axes[NPY_MAX_RANK];  // innermost first
  size_t axis_count;
  size_t call_count;  // the other axes take one call for each place
  npy_shape result_shape;
  size_t result_count;
} product;

// May transpose an input's description, so that its bytes need no reordering.
tw_status product_plan(const problem_spec *spec, product *planned, tw_error *error);

// The problem of one call, with no buffers.
tw_problem product_call(const product *planned, size_t nth);

#endif
