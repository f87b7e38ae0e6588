// A kernel as plain data, for `tilewright explain`.
// Rows and columns are those of the caller's A and B, also where the kernel swaps them.
#ifndef TW_INSPECT_INSPECT_H
#define TW_INSPECT_INSPECT_H

#include <tilewright/tilewright.h>

enum {
  TW_INSPECTED_TEXT_CAPACITY = 1024,
  TW_INSPECTED_EXTENT = 32,  // a grid's cells beyond this are left out
  TW_INSPECTED_LANES = 64,
  TW_IDLE_LANE = -1,
};

typedef struct tw_inspected_grid {
  uint32_t rows, cols;            // of cells; none where there is nothing to show
  uint32_t cell_rows, cell_cols;  // elements
} tw_inspected_grid;

typedef struct tw_inspected_tile {
  uint32_t place;      // in the order of the tiling; where there is none, its first element
  uint32_t partition;  // differs between neighbouring partitions
} tw_inspected_tile;

typedef struct tw_inspected_line {
  bool is_loaded;
  uint32_t plane, lane, task;
} tw_inspected_line;

// What the lanes of a plane touch in local memory with one instruction.
typedef struct tw_inspected_access {
  uint32_t lanes;
  uint32_t bytes;                       // for each lane
  int64_t offsets[TW_INSPECTED_LANES];  // in bytes, or TW_IDLE_LANE
} tw_inspected_access;

typedef struct tw_inspected_operand {
  uint64_t packed_bytes;  // of its pack's copy; 0 if it has none
  tw_dtype packed_dtype;
  bool has_stage;  // else tiles read it from global memory, and all below is zero
  const char *transfer;
  uint32_t tasks;
  uint32_t max_round_plane_count;  // 0 if the loader sets no such bound
  tw_dtype dtype;
  uint32_t rows, cols;  // of one buffer
  uint32_t buffer_bytes, buffers;

  tw_inspected_grid tile_grid;
  bool tiles_have_order;
  tw_inspected_tile tiles[TW_INSPECTED_EXTENT][TW_INSPECTED_EXTENT];

  tw_inspected_grid line_grid;
  uint32_t loading_units;
  tw_inspected_line lines[TW_INSPECTED_EXTENT][TW_INSPECTED_EXTENT];

  // Only where local memory has banks.
  tw_inspected_access *stores;  // all of the loader's
  size_t store_count;
  const char *read_name;  // "read" or an instruction; NULL if the tile's first is not modelled
  tw_inspected_access read;
} tw_inspected_operand;

typedef struct tw_inspected_candidate {
  char config[TW_INSPECTED_TEXT_CAPACITY];
  double seconds;  // the cost model's estimate
  bool is_chosen;
} tw_inspected_candidate;

typedef struct tw_inspection {
  char config[TW_INSPECTED_TEXT_CAPACITY];
  const char *origin;  // such as "from the tuning file"; NULL if the selector chose it
  double seconds;      // the estimate for such a kernel; 0 if there is none
  tw_inspected_candidate *candidates;  // best first
  size_t candidate_count;
  char features[TW_INSPECTED_TEXT_CAPACITY];  // those that it needs, each after a space

  uint64_t panels;
  size_t work_groups, workspace_bytes;
  uint32_t units, parts_of_k;
  uint32_t local_bytes, local_limit;
  uint32_t registers, register_limit;  // of a unit, estimated
  bool counts_register_bytes;          // as on a CPU; else they count 32-bit registers

  tw_inspected_operand operands[2];  // by tw_side
} tw_inspection;

// Ranks the candidates for the profile. Describes the plan's kernel, or with no plan the best one.
tw_status tw_inspect(const tw_problem *problem, const tw_profile *profile, const tw_plan *plan,
                     tw_inspection **inspection, tw_error *error);
void tw_inspection_destroy(tw_inspection *inspection);

#endif
