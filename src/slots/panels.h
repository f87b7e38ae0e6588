// Where a pack's copy would not fit the workspace, a call is cut into panels: parts of the output,
// each with launches of its own.
#ifndef TW_SLOTS_PANELS_H
#define TW_SLOTS_PANELS_H

#include "slots/kernel_parts.h"

// In the order in which panels count. Rows and columns are in the kernel's own terms.
typedef enum tw_axis { TW_OUTER_BATCH, TW_INNER_BATCH, TW_ROWS, TW_COLS, TW_AXES } tw_axis;

typedef struct tw_panel {
  uint32_t first[TW_AXES], size[TW_AXES];
  bool packs[2];  // by side; else the copy for the panel before is still there
} tw_panel;

typedef struct tw_panels {
  uint32_t whole[TW_AXES], size[TW_AXES];  // the last along an axis may be smaller
  uint64_t count;
} tw_panels;

// All of the workload as one. It has the rows of all groups, or a few more.
tw_panels tw_one_panel(const tw_kernel *kernel, const tw_workload *workload);

// Makes them a step smaller, in a way that shrinks the copies. False if there is none.
bool tw_cut_panels(const tw_kernel *kernel, const tw_workload *workload, tw_panels *panels);

// For those who keep every launch in memory.
tw_status tw_check_panels_can_be_listed(const tw_panels *panels, tw_error *error);

tw_panel tw_panel_at(const tw_kernel *kernel, const tw_panels *panels, uint64_t nth);

// How many distinct matrices an operand has along a batch axis of this extent.
static inline uint32_t tw_matrices_along(const tw_kernel *kernel, const tw_workload *workload,
                                         tw_side side, tw_axis axis, uint32_t extent) {
  return workload->repeats[side != kernel->config.swap][axis] ? 1 : extent;
}

// The same for both axes of a panel of this size.
uint32_t tw_matrices_in(const tw_kernel *kernel, const tw_workload *workload, tw_side side,
                        const uint32_t size[TW_AXES]);

// What an operand's copy for such a panel takes of the workspace; 0 with no pack.
uint64_t tw_packed_bytes(const tw_kernel *kernel, const tw_workload *workload, tw_side side,
                         const uint32_t size[TW_AXES]);

#endif
