// What the sum of one row's and one column's products may come to.
#ifndef TW_TESTS_SUMS_H
#define TW_TESTS_SUMS_H

#include "bound.h"
#include "outcomes.h"

// An element of A or B, in the terms of docs/quantised.md.
typedef struct factor {
  double value;
  double size, code_size, scale_size;
  bool has_zero_point;
} factor;

// A's rows or B's columns in one matrix of the batch, one after the other. The caller frees them.
factor *decode_operand(const host_case *host, const bound *limits, tw_role role, size_t batch);

// False where nothing is promised: for an integer sum that does not fit i32.
bool allow_products(const bound *limits, const factor *row, const factor *col, size_t k,
                    outcomes *allowed);

#endif
