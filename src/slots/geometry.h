// Cuts a panel into jobs, and sizes the launches and the workspace. Nothing here allocates.
#ifndef TW_SLOTS_GEOMETRY_H
#define TW_SLOTS_GEOMETRY_H

#include <tilewright/recipe.h>

#include "slots/panels.h"

enum { TW_WORKSPACE_ALIGNMENT = 128 };

// The kernels that a program may have, in the order in which they run.
typedef enum tw_entry { TW_ENTRY_PACK, TW_ENTRY_MATMUL, TW_ENTRY_REDUCE, TW_ENTRY_COUNT } tw_entry;

enum { TW_OUT_STREAMS = 1 << 2 };

typedef struct tw_geometry {
  // Of the whole call.
  tw_panels panels;
  size_t workspace_bytes;     // needs no clearing
  size_t packed_at[2];        // by side, in the workspace
  uint32_t block_m, block_n;  // in the kernel's own terms
  bool skips_epilogue;        // the caller's, for a run whose answer must be known

  // Of one panel, which is the first unless tw_geometry_move says otherwise.
  tw_panel panel;
  tw_launch launches[TW_ENTRY_COUNT];  // each waits for the one before; all take the same arguments
  tw_entry entries[TW_ENTRY_COUNT];
  size_t launch_count;
  uint32_t squares[2];    // that the pack copies, by side
  uint32_t band;          // rows of blocks
  uint32_t streams;       // what the cache should not keep: a bit for each side, and TW_OUT_STREAMS
  uint32_t groups;        // of the matmul
  uint32_t whole_blocks;  // those that are not split along k
  uint32_t parts, part_k;  // of each of the others
  uint32_t reduce_ways;
  uint32_t jobs;
} tw_geometry;

// What one part of one split block takes of the workspace.
uint32_t tw_partial_bytes(const tw_kernel *kernel);

// The parts of a split k are multiples of this.
uint32_t tw_split_step(const tw_kernel *kernel);

// The rows whose runs one unit of the reduction adds up.
uint32_t tw_reduce_slices(const tw_kernel *kernel);

// NULL if the program has no such kernel.
const char *tw_kernel_entry_name(const tw_kernel *kernel, tw_entry entry);

// The blocks are as large as the stage, or less for a tile that minds the edges. The panels are the
// largest that fit `workspace_limit`; if none does, the geometry asks for more than that.
tw_status tw_geometry_of_blocks(const tw_kernel *kernel, const tw_workload *workload,
                                uint32_t block_m, uint32_t block_n, size_t workspace_limit,
                                tw_geometry *geometry, tw_error *error);

// Makes it that of the nth panel.
void tw_geometry_move(const tw_kernel *kernel, const tw_workload *workload, uint64_t nth,
                      tw_geometry *geometry);

// One work-group for each of the program's kernels. With tw_arguments_empty they touch no memory.
void tw_geometry_empty(const tw_kernel *kernel, tw_geometry *geometry);

#endif
