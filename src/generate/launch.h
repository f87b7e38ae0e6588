// How to launch a kernel on a problem. Nothing here allocates or formats.
#ifndef TW_GENERATE_LAUNCH_H
#define TW_GENERATE_LAUNCH_H

#include <tilewright/recipe.h>

#include "problem/problem.h"
#include "slots/kernel.h"

enum {
  TW_MAX_LAUNCHES = 2,
  TW_MAX_ARGUMENTS = TW_ROLE_COUNT + 4,
  TW_WORKSPACE_ALIGNMENT = 128,
};

typedef struct tw_geometry {
  // The second, if any, must wait for the first. Both take the same arguments.
  tw_launch launches[TW_MAX_LAUNCHES];
  size_t launch_count;
  size_t workspace_bytes;     // needs no clearing
  uint32_t block_m, block_n;  // in the kernel's own terms
  uint32_t whole_blocks;      // those that are not split along k
  uint32_t parts, part_k;     // of each of the others
  uint32_t reduce_ways;
  uint32_t jobs;
  bool skips_epilogue;  // the caller's, for a run whose answer must be known
} tw_geometry;

// One clSetKernelArg.
typedef struct tw_argument {
  size_t size;
  const void *value;
} tw_argument;

// `list` points into the struct itself and into the problem.
typedef struct tw_arguments {
  tw_argument list[TW_MAX_ARGUMENTS];
  size_t count;
  uint64_t storage[48];
} tw_arguments;

// The OpenCL C type of alpha, beta and the epilogue's arithmetic: float, double or long.
const char *tw_result_type(const tw_kernel *kernel);

// What one part of one split block takes of the workspace.
uint32_t tw_partial_bytes(const tw_kernel *kernel);

// The names of the program's kernels, in the order of the launches; NULL past the last.
const char *tw_kernel_entry_name(const tw_kernel *kernel, size_t nth);

tw_status tw_geometry_of(const tw_kernel *kernel, const tw_workload *workload,
                         tw_geometry *geometry, tw_error *error);

// One work-group for each of the program's kernels. With tw_arguments_empty they touch no memory.
void tw_geometry_empty(const tw_kernel *kernel, tw_geometry *geometry);

// Takes a resolved problem whose `workspace` holds the geometry's bytes, from its start.
void tw_arguments_pack(const tw_kernel *kernel, const tw_geometry *geometry,
                       const tw_problem *problem, tw_arguments *arguments);
void tw_arguments_empty(const tw_kernel *kernel, tw_arguments *arguments);

#endif
