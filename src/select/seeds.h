// A seed is the outline of a good kernel for one kind of device and work. The selector completes
// each that applies, around the pinned keys, and the cost model ranks the results.
#ifndef TW_SELECT_SEEDS_H
#define TW_SELECT_SEEDS_H

#include "problem/dtype.h"
#include "select/select.h"

// What is true of the device and the workload.
typedef enum tw_trait {
  TW_ON_CPU = 1 << 0,
  TW_ON_GPU = 1 << 1,
  TW_HAS_MATRIX = 1 << 2,  // a plane's matrix instruction can multiply these types
  TW_HAS_WGMMA = 1 << 3,
  TW_IS_COPYABLE = 1 << 4,  // both operands can reach their stages in plain 16-byte copies
  TW_IS_F64 = 1 << 5,
  TW_PROMOTES = 1 << 6,  // sums need twice the registers
  TW_SPLITS = 1 << 7,    // tf32x3
  TW_IS_QUANTISED = 1 << 8,
  TW_LHS_ALONG_K = 1 << 9,  // in global memory
  TW_RHS_ALONG_K = 1 << 10,
  TW_LHS_IS_NATIVE = 1 << 11,  // of the type of the sums
  TW_IS_BATCHED = 1 << 12,
  TW_IS_TUNING = 1 << 13,
  TW_HAS_BLOCKS = 1 << 14,  // Rhs is ggml's blocks, and can be copied asynchronously as it is
  // A or C is column-major, so its alignment changes with m, and a sweep over m needs both aligned
  // and unaligned kernels. To keep those few, some seeds serve neither, and most only the aligned.
  TW_M_SETS_ALIGNMENT = 1 << 15,
  TW_M_IS_RAGGED = 1 << 16,
  TW_HAS_CP_ASYNC = 1 << 17,
  TW_HAS_TMA = 1 << 18,
  TW_NEEDS_TRANSPOSE = 1 << 19,  // before wgmma could read it
  TW_COPIES_IN_WORDS = 1 << 20,  // both operands are 16-bit, and aligned to 4 bytes at least
  TW_RHS_IS_PACKED = 1 << 21,
  TW_HAS_ODD_BLOCKS = 1 << 22,  // as TW_HAS_BLOCKS, but too ill aligned for cp.async
} tw_trait;

// The way in which a seed would load an operand, where the operand and the pins allow it.
typedef enum tw_feed {
  TW_FEED_SYNC,
  TW_FEED_DIRECT,
  TW_FEED_ASYNC,
  TW_FEED_SCATTER,  // async, an element at a time if that turns the stage across k
  TW_FEED_TMA,
} tw_feed;

// In the kernel's own terms. Widths that follow the device are scaled when the seed is completed.
typedef struct tw_seed {
  const char *why;
  uint32_t needs, unless;  // tw_trait bits
  tw_tile tile;
  uint32_t lanes_m, lanes_n, lanes_k;  // in a plane of 32; 0 for 1
  uint32_t lane_m, lane_n, lane_k;     // a lane's share of a tile; on a CPU, lane_n counts vectors
  uint32_t partition_m, partition_n;   // elements
  uint32_t partitions_m, partitions_n;
  uint32_t depth_bytes;  // of a stage
  uint32_t stages;
  uint32_t load_planes;
  tw_feed feeds[2];
  uint32_t occupancy;
  uint32_t teams;
  bool short_vectors;  // a CPU's vectors are of 16 bytes, however wide its registers
  bool sheds_split;    // the code for splitting k slows it, enough to be worth a second kernel
  bool mirrors;        // worth trying with the operands swapped too
  float efficiency;    // of its main loop, as a share of the peak rate
} tw_seed;

const tw_seed *tw_seed_at(size_t nth);  // NULL past the last

// The bytes in a slice of a stage that stays packed, at the seeds' depth of 256 elements.
static inline uint32_t tw_seed_packed_bytes(tw_dtype dtype) {
  const tw_dtype_info *type = tw_dtype_info_of(dtype);
  return 256 / type->block_elements * type->block_bytes;
}

// The type that a matrix tile would multiply; TW_DTYPE_DEFAULT if none may.
tw_dtype tw_matrix_dtype(const tw_signature *signature, uint32_t tile, const tw_profile *profile);

// Whether pinned values name something that only NVIDIA's planes can do.
bool tw_asks_for_warps(const tw_config *pinned);

// Gives every key a value: the pinned one, or else one that fits the seed and the others.
// `pins` and `signature` are in the kernel's own terms, and so is the result. Each step of
// `shrink` gives a smaller kernel, for when the one before was refused.
tw_config tw_complete(const tw_seed *seed, uint32_t tile, const tw_pins *pins,
                      const tw_signature *signature, const tw_profile *profile, uint32_t shrink);
enum { TW_MAX_SHRINK = 8 };

// The time of a call in seconds, or a negative number if it cannot be launched within the
// workspace. If `may_split`, this sets the config's split_k to the best.
float tw_estimate(const tw_request *request, const tw_seed *seed, tw_kernel *kernel,
                  bool may_split);

#endif
