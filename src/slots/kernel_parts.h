// A config that is known to be valid for a signature and a profile, with all that follows from it.
// Each slot fills in its own part.
#ifndef TW_SLOTS_KERNEL_PARTS_H
#define TW_SLOTS_KERNEL_PARTS_H

#include "base/error.h"
#include "device/profile.h"
#include "problem/dtype.h"
#include "problem/workload.h"
#include "slots/config_fields.h"
#include "slots/plane.h"
#include "slots/transfer.h"

// Refuses a config that cannot exist.
#define TW_REQUIRE(condition, ...)                                           \
  do {                                                                       \
    if (!(condition)) return TW_FAIL(error, TW_INVALID_CONFIG, __VA_ARGS__); \
  } while (0)

enum { TW_GATE_BYTES = 8, TW_TENSOR_MAP_BYTES = 128, TW_MAX_BOX_EXTENT = 256 };
// Of a work-group. Each operand has a second, for its last slices.
enum { TW_LHS_MAP = 0, TW_RHS_MAP = 2, TW_OUT_MAP = 4, TW_TENSOR_MAPS };

// How a tile reads an operand.
typedef struct tw_reads {
  uint32_t run;  // elements that a lane takes together
  bool run_is_along_k;
  uint32_t start;  // reads start at multiples of this along the contiguous dimension
} tw_reads;

// The kernel's Lhs or Rhs.
typedef struct tw_operand {
  tw_side side;
  char name[4];             // as config text spells it, which after a swap is the other side's name
  tw_operand_class global;  // what the loader finds: the caller's operand, or a pack's copy
  tw_operand_config config;  // its `stage_dtype` is what the tile multiplies
  uint32_t alignment;        // that the kernel assumes in global memory
  bool is_in_spans;          // a pack has rounded it to blocks of i8; see pack.h

  // A plain copy brings ggml's blocks, or bytes for a 16-bit tile, as they are, and they are
  // decoded as the tile reads them. The stage and its loader then deal in bytes.
  bool keeps_blocks;
  bool realigns;         // its lines start before its slices; see realign.h
  bool lasts_round;      // a buffer of one block serves all the stages of a round of the ring
  tw_dtype moved_dtype;  // what the loader takes from global memory
  tw_stage_memory_config stage;

  // The stage then holds codes. See scaling.h.
  bool sums_take_scales, sums_take_zero_points;
  bool fragments_take_zero_points;  // as lanes fetch them from codes that stay packed
  bool scales_at_end;               // in the epilogue
  uint32_t scale_span;              // whole tiles' rows or columns that share a scale; else 1

  tw_reads reads;
  uint32_t read;        // elements in one access
  bool reads_quarters;  // a plane loads 8 x 8 quarters of a tile at once
  bool is_fetched;      // lanes load it for an instruction that cannot read it from the stage

  const tw_transfer *transfer;
  uint32_t tasks;
  uint32_t piece;        // elements of a line that are stored at once
  uint32_t stage_depth;  // along k, in what the loader moves
  uint32_t box_length;   // for the copy engine: a box's contiguous extent,
  uint32_t box_word;     // and the elements that it takes as one, so that a box can be longer
  uint32_t skew;         // the most bytes by which a box of blocks starts before them
  uint32_t buffer_bytes;
  uint32_t stage_at;
} tw_operand;

typedef struct tw_tile_plan {
  const struct tw_tile *kind;
  const struct tw_instruction *instruction;  // of a matrix tile
  uint32_t partition_m, partition_n, partition_k;
  uint32_t steps;           // to a stage
  uint32_t unrolled_depth;  // multiplies into each sum, in the code for one stage
  uint32_t sum_run;         // neighbouring columns that a lane holds together
  uint32_t unit_sums;       // that a unit holds
  uint32_t fragment_bytes;  // that a unit holds for one step
  uint32_t writing_lanes;   // the first so many of a plane end up with its sums
  // The smallest block of a plane's sums that the writer can take by itself.
  uint32_t patch_m, patch_n, patch_runs;
  uint32_t exchange_bytes;  // of local memory, for lanes to see each other's registers
  bool is_async;            // it goes on reading a buffer after its multiply returns
  tw_dtype matrix_sums;     // the type of an instruction's own
  bool parks_in_pairs;      // see templates/tile/runs.cl
  bool promotes_sums;
  bool rounds_to_tf32, splits_to_tf32;
} tw_tile_plan;

typedef struct tw_scaling_plan {
  const char *fragment;
  bool in_groups;    // scales change along k,
  uint32_t group_k;  // though not within so many elements of a stage
  bool is_plain;     // the instruction cannot take them, and a plain loop stands in for it
} tw_scaling_plan;

typedef struct tw_writer_plan {
  const struct tw_writer *kind;
  uint32_t patch_n, patch_runs;
  bool rolls_patches;                             // one copy of the epilogue's code serves them all
  uint32_t slices, length;                        // of a patch, in the output's layout
  uint32_t pitch, swizzle, line, bytes, buffers;  // of a patch in local memory
  uint32_t alignment;                             // that the kernel assumes of C and D
  bool uses_engine;
  uint32_t staged_argument, array_pitch;  // a matrix waits in local memory, unless its pitch is 0
} tw_writer_plan;

typedef struct tw_sync_plan {
  const struct tw_sync *kind;
  bool has_gates;         // for the roles, or only for the copy engine
  bool bounds_waits;      // they give up after a while; set by whoever tries a kernel out
  bool is_collective;     // the whole work-group goes in step
  uint32_t early_stages;  // that those that multiply copy while the tensor maps are built
  uint32_t load_registers, multiply_registers;  // where the roles trade them; else 0
} tw_sync_plan;

typedef struct tw_pack_plan {
  uint32_t units, local_bytes;
} tw_pack_plan;

// It points only to descriptors, so it may be copied.
typedef struct tw_kernel {
  // In the caller's terms.
  tw_config config;
  tw_signature signature;
  // In the kernel's own terms, like all that follows. They differ if the operands are swapped.
  tw_config own;
  tw_signature own_signature;

  tw_dtype sum_dtype;
  const tw_unit_kind *unit_kind;
  tw_operand operands[2];
  tw_pack_plan pack;
  tw_tile_plan tile;
  tw_scaling_plan scaling;
  const struct tw_pipeline *pipeline;
  bool looks_ahead;  // fragments load a step before they are multiplied
  tw_sync_plan sync;
  tw_writer_plan writer;

  uint32_t features;  // the tw_feature bits that it needs
  uint32_t device_features;
  bool is_on_cpu, is_on_amd, is_on_intel;
  uint32_t units;  // in a work-group
  uint32_t reduce_units;
  uint32_t compute_units, cache_kib, local_room;
  uint32_t writer_at, array_at, exchange_at, gates_at, tensor_maps_at,
      team_bytes;  // in local memory
  uint32_t local_bytes;
  uint32_t steps_passed;  // how far a refused config got
} tw_kernel;

// Whether k is the contiguous dimension of an operand that lies in this layout.
static inline bool tw_k_is_contiguous(tw_side side, uint32_t layout) {
  return (side == TW_LHS) == (layout == TW_ROW_MAJOR);
}

static inline bool tw_stage_runs_along_k(const tw_operand *operand) {
  return tw_k_is_contiguous(operand->side, operand->config.stage_layout);
}

// What the kernel assumes of the caller's operand.
static inline uint32_t tw_source_alignment(const tw_kernel *kernel, tw_side side) {
  return kernel->operands[side].config.pack
             ? tw_element_bytes(kernel->own_signature.operands[side].dtype)
             : kernel->operands[side].alignment;
}

// The swizzle whose span is this many bytes, if there is one.
static inline tw_swizzle tw_swizzle_spanning(uint32_t bytes) {
  return bytes == 128  ? TW_SWIZZLE_128
         : bytes == 64 ? TW_SWIZZLE_64
         : bytes == 32 ? TW_SWIZZLE_32
                       : TW_SWIZZLE_NONE;
}

static inline bool tw_kernel_uses_transfer(const tw_kernel *kernel, const tw_transfer *transfer) {
  return kernel->operands[TW_LHS].transfer == transfer ||
         kernel->operands[TW_RHS].transfer == transfer;
}

static inline bool tw_engine_loads(const tw_kernel *kernel) {
  return kernel->operands[TW_LHS].transfer->uses_engine ||
         kernel->operands[TW_RHS].transfer->uses_engine;
}

static inline bool tw_only_engine_loads(const tw_kernel *kernel) {
  return kernel->operands[TW_LHS].transfer->uses_engine &&
         kernel->operands[TW_RHS].transfer->uses_engine;
}

static inline bool tw_kernel_uses_tensor_maps(const tw_kernel *kernel) {
  return kernel->writer.uses_engine || tw_engine_loads(kernel);
}

// Whether it has instructions that only sm_90a knows.
static inline bool tw_needs_retarget(const tw_kernel *kernel) {
  return kernel->features & TW_FEATURE_GROUP_TENSOR_CORES || tw_kernel_uses_tensor_maps(kernel) ||
         kernel->sync.load_registers;
}

// The registers that each unit can have, if `occupancy` work-groups share one of NVIDIA's compute
// units. Its planes are dealt to four schedulers, each with a quarter of the registers.
static inline uint32_t tw_register_budget(const tw_kernel *kernel) {
  const uint32_t units = (kernel->units * kernel->own.occupancy + 127) / 128 * 128;
  const uint32_t share = 65536 / units / 8 * 8;
  return share < 255 ? share : 255;
}

#endif
