// The right result of a case, by plain loops in double precision.
#ifndef TW_TESTS_REFERENCE_H
#define TW_TESTS_REFERENCE_H

#include "host_case.h"

// Before it is rounded to the output's type.
typedef struct reference_value {
  double value;
  double tolerance;
} reference_value;

// One matrix of the batch, row-major. The caller frees it.
reference_value *reference_result(const host_case *host, size_t batch);

// Judges the output buffer after a call. TW_WRONG_RESULT names the first wrong element or guard.
tw_status reference_verify(const host_case *host, const uint8_t *output, tw_error *error);
// Only that no byte outside the output's elements has changed.
tw_status reference_verify_guards(const host_case *host, const uint8_t *output, tw_error *error);

double reference_activate(tw_activation activation, double x);

#endif
