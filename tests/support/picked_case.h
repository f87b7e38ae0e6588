// A case whose products are picked by arrays on the device: the ends of groups, or indices.
#ifndef TW_TESTS_PICKED_CASE_H
#define TW_TESTS_PICKED_CASE_H

#include "harness.h"

// Each array has a value for each product, and may be NULL.
typedef struct picks {
  size_t products;
  const int32_t *ends;
  const int32_t *indices[3];  // of A, B and the output, among the case's batch[0] matrices
  const double *alphas, *betas;
} picks;

// Like run_case, for a batch of rank 1. Whatever no product should write must stay as it was.
tw_status run_picked_case(const test_device *device, const matmul_case *spec, const picks *picked,
                          tw_error *error);

#endif
