// The kernels' first argument, from the same text as their own.
#ifndef TW_GENERATE_SIZES_H
#define TW_GENERATE_SIZES_H

#include <stdint.h>

#include "problem/problem.h"
#include "slots/place.h"

#define ulong uint64_t
#define strides tw_kernel_strides
#define problem tw_kernel_sizes
#define INPUTS inputs[TW_ROLE_COUNT + 1]  // a kernel has only those that it reads
#define EXTRAS 0                          // which follow those at once
#include "templates/common/arguments.cl"
#undef EXTRAS
#undef INPUTS
#undef problem
#undef strides
#undef ulong

#endif
