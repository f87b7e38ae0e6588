// Cuts a problem into jobs, and sizes the launches and the workspace. Nothing here allocates.
#ifndef TW_SLOTS_GEOMETRY_H
#define TW_SLOTS_GEOMETRY_H

#include <tilewright/recipe.h>

#include "slots/kernel_parts.h"

enum { TW_MAX_LAUNCHES = 2, TW_WORKSPACE_ALIGNMENT = 128 };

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

// What one part of one split block takes of the workspace.
uint32_t tw_partial_bytes(const tw_kernel *kernel);

// The names of the program's kernels, in the order of the launches; NULL past the last.
const char *tw_kernel_entry_name(const tw_kernel *kernel, size_t nth);

// The blocks are as large as the stage, or less for a tile that minds the edges.
tw_status tw_geometry_of_blocks(const tw_kernel *kernel, const tw_workload *workload,
                                uint32_t block_m, uint32_t block_n, tw_geometry *geometry,
                                tw_error *error);

// One work-group for each of the program's kernels. With tw_arguments_empty they touch no memory.
void tw_geometry_empty(const tw_kernel *kernel, tw_geometry *geometry);

#endif
