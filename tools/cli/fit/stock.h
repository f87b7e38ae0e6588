// Device buffers of random values, on which problem after problem is timed.
#ifndef TW_CLI_STOCK_H
#define TW_CLI_STOCK_H

#include "opencl/operands.h"

// It starts as zeros, and lasts as long as its process.
typedef struct stock {
  operands held;  // of the last problem
  size_t sizes[ROLE_COUNT];
  tw_dtype dtypes[ROLE_COUNT];
} stock;

// Makes `held` as many copies of this problem's operands as `bench` would use. A buffer is filled
// anew only if its type changes or it is too small. The problem has its defaults filled in.
tw_status stock_serve(stock *buffers, const session *on, const tw_problem *problem,
                      tw_error *error);

#endif
