// Runs a complex problem on small whole numbers, whose result must be exact.
#ifndef TW_TESTS_COMPLEX_CASE_H
#define TW_TESTS_COMPLEX_CASE_H

#include "device.h"

typedef struct complex_case {
  // Of rank 0 or 1, with a dtype and layouts, but no buffers, offsets, strides or D.
  tw_problem problem;
  size_t gap;            // elements before each array, and after each slice
  const int32_t *ends;   // of groups
  bool has_own_scalars;  // the nth product's are alpha + n and beta - n i, from arrays
  tw_plan *plan;
} complex_case;

// What the call may not read or write is NaN.
tw_status run_complex_case(const test_device *device, const complex_case *spec, tw_error *error);

#endif
