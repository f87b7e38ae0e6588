// A config that is known to be valid for a signature and a profile, with all that follows from it.
#ifndef TW_SLOTS_KERNEL_H
#define TW_SLOTS_KERNEL_H

#include "device/profile.h"
#include "problem/workload.h"
#include "slots/config.h"

typedef enum tw_transfer {
  TW_TRANSFER_NONE,
  TW_TRANSFER_REGISTERS,
  TW_TRANSFER_COPY,
  TW_TRANSFER_GROUP_COPY,
  TW_TRANSFER_CP_ASYNC,
  TW_TRANSFER_TMA,
} tw_transfer;

// The kernel's Lhs or Rhs.
typedef struct tw_operand {
  tw_side side;
  char name[4];  // as config text spells it, which after a swap is the other side's name
  tw_operand_class global;
  tw_operand_config config;
  tw_stage_memory_config stage;
  uint32_t alignment;  // that the kernel assumes in global memory

  // An async loader brings ggml's blocks as they are. `global`, `config` and `stage` then describe
  // plain bytes, and this is the type that they hold; else it is TW_DTYPE_DEFAULT.
  tw_dtype packed_dtype;

  // What the tile asks of it.
  tw_dtype tile_dtype;
  uint32_t run;  // elements that a lane reads together
  bool run_is_along_k;
  uint32_t granule;  // reads start at multiples of this along the contiguous dimension
  uint32_t read;     // elements in one access
  bool uses_ldmatrix;

  // How it is loaded.
  tw_transfer transfer;
  uint32_t tasks;
  uint32_t piece;       // elements of a line that are stored at once
  uint32_t box_length;  // TMA: a box's contiguous extent
  uint32_t box_grain;   // TMA: elements that the engine takes as one, so that a box can be longer
  uint32_t buffer_bytes;
  uint32_t stage_at;
} tw_operand;

typedef struct tw_tile_plan {
  uint32_t partition_m, partition_n;
  uint32_t partition_planes;
  uint32_t steps;           // to a stage
  uint32_t sum_run;         // neighbouring columns that a lane holds together
  uint32_t unit_sums;       // that a unit holds
  uint32_t fragment_bytes;  // that a unit holds for one step
  // The smallest block of a plane's sums that the writer can take by itself.
  uint32_t patch_m, patch_n, patch_runs;
  uint32_t exchange_bytes;  // of local memory, for lanes to see each other's registers
  uint32_t instruction;     // a matrix tile's row in its table
  bool holds_fragments;     // so it is done with the stage once they are loaded
  bool minds_edges;         // so it does no work past them
  bool is_async;
  bool promotes_sums;
  bool rounds_to_tf32, splits_to_tf32;
} tw_tile_plan;

typedef struct tw_writer_plan {
  uint32_t patch_n, patch_runs;
  uint32_t pitch, swizzle, line, bytes, buffers;  // of a patch in local memory
  uint32_t alignment;                             // that the kernel assumes of C and D
} tw_writer_plan;

// Plain data with no pointers: it may be copied.
typedef struct tw_kernel {
  // In the caller's terms.
  tw_config config;
  tw_signature signature;
  // In the kernel's own terms, like all that follows. They differ if the operands are swapped.
  tw_config own;
  tw_signature own_signature;

  tw_dtype sum_dtype;
  tw_operand operands[2];
  tw_tile_plan tile;
  tw_writer_plan writer;
  bool roles_use_gates;                         // a specialized pipeline with mbarriers
  bool looks_ahead;                             // fragments load a step before they are multiplied
  uint32_t load_registers, multiply_registers;  // where the roles trade them; else 0

  uint32_t features;  // the tw_feature bits that it needs
  uint32_t device_features;
  bool is_on_cpu;
  uint32_t units;  // in a work-group
  uint32_t reduce_units;
  uint32_t compute_units;
  uint32_t writer_at, exchange_at, gates_at, drafts_at, team_bytes;  // in local memory
  uint32_t local_bytes;
  uint32_t steps_passed;  // how far a refused config got
} tw_kernel;

// TW_INVALID_CONFIG if no device could run the config, TW_UNSUPPORTED if this one cannot.
tw_status tw_kernel_derive(const tw_signature *signature, const tw_config *config,
                           const tw_profile *profile, tw_kernel *kernel, tw_error *error);

// Whether the kernel can serve a call of this signature: the same in all but alignment, and
// aligned at least as well as the kernel assumes.
tw_status tw_kernel_accepts(const tw_kernel *kernel, const tw_signature *signature,
                            tw_error *error);

bool tw_kernel_uses_transfer(const tw_kernel *kernel, tw_transfer transfer);
bool tw_kernel_uses_gates(const tw_kernel *kernel);
bool tw_kernel_uses_tensor_maps(const tw_kernel *kernel);

// An estimate of the 32-bit registers that a multiplying unit needs.
uint32_t tw_kernel_registers(const tw_kernel *kernel);

const char *tw_transfer_name(tw_transfer transfer);

#endif
