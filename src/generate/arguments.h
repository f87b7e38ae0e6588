// The kernels' first argument, from the same text as their own.
#ifndef TW_GENERATE_ARGUMENTS_H
#define TW_GENERATE_ARGUMENTS_H

#include <stdint.h>

#define uint uint32_t
#define ulong uint64_t
#define strides tw_kernel_strides
#define problem tw_kernel_sizes
#include "templates/common/arguments.cl"
#undef problem
#undef strides
#undef ulong
#undef uint

#endif
