// A seed is the outline of a good kernel for one kind of device and work. The selector completes
// each that applies, around the pinned keys, and the cost model ranks the results.
#ifndef TW_SLOTS_SEED_H
#define TW_SLOTS_SEED_H

#include <stdbool.h>
#include <stdint.h>

#include "fitted.h"

// What is true of the device and the workload.
typedef enum tw_trait {
  TW_ON_CPU = 1 << 0,
  TW_ON_GPU = 1 << 1,
  TW_HAS_MATRIX = 1 << 2,        // a plane's matrix instruction can multiply these types
  TW_HAS_GROUP_MATRIX = 1 << 3,  // so can one that several planes run together
  TW_IS_COPYABLE = 1 << 4,       // both operands can reach their stages in plain 16-byte copies
  TW_IS_F64 = 1 << 5,
  TW_PROMOTES = 1 << 6,  // sums need twice the registers
  TW_SPLITS = 1 << 7,    // tf32x3
  TW_IS_QUANTISED = 1 << 8,
  TW_LHS_ALONG_K = 1 << 9,  // in global memory
  TW_RHS_ALONG_K = 1 << 10,
  TW_LHS_IS_NATIVE = 1 << 11,  // of the type of the sums
  TW_IS_BATCHED = 1 << 12,
  TW_IS_TUNING = 1 << 13,   // for seeds that are seldom the best, so that only a tuner tries them
  TW_HAS_BLOCKS = 1 << 14,  // Rhs is ggml's blocks, and can be copied asynchronously as it is
  TW_CAN_BE_COPIED = 1 << 15,  // as TW_IS_COPYABLE, or after a pack, which such a seed then takes
  TW_HAS_BYTES = 1 << 16,      // Rhs is aligned bytes along k, for a 16-bit tile
  TW_HAS_CP_ASYNC = 1 << 17,
  TW_HAS_TMA = 1 << 18,
  TW_NEEDS_TRANSPOSE = 1 << 19,  // before a group's matrix instruction could read it
  TW_COPIES_IN_WORDS = 1 << 20,  // both operands are 16-bit, and aligned to 4 bytes at least
  TW_RHS_IS_PACKED = 1 << 21,
  TW_HAS_ODD_BLOCKS = 1 << 22,  // as TW_HAS_BLOCKS, but too ill aligned for cp.async
  TW_SCALES_SUMS = 1 << 23,     // in groups along k, which needs a second set of them
  TW_SCALES_COLUMNS = 1 << 24,  // Rhs has such scales, and a lane holds many columns but few rows
  TW_BOXES_ROUND = 1 << 25,     // to tf32, which is free if the copy engine loads both operands
  TW_HAS_LONG_EPILOGUE = 1 << 26,
  TW_RHS_IS_NARROW = 1 << 27,  // plain, aligned, and narrower than the sums
  // As TW_CAN_BE_COPIED, but with Lhs left across k, where a group's instruction cannot read it.
  TW_CAN_FETCH_LHS = 1 << 28,
  TW_IS_COMPLEX = 1 << 29,
  // The copy engine can bring its blocks or bytes as they are, and Rhs too, which is of 16 bits.
  TW_LHS_CAN_STAY_PACKED = 1 << 30,
} tw_trait;

// The way in which a seed would load an operand, where the operand and the pins allow it.
typedef enum tw_feed {
  TW_FEED_SYNC,
  TW_FEED_DIRECT,
  TW_FEED_ASYNC,
  TW_FEED_SCATTER,  // async, an element at a time if that turns the stage across k
  TW_FEED_TMA,
  TW_FEED_RAW,  // in its own type and layout, even where it must pass through registers
} tw_feed;

// What the cost model knows of a family. All but the first multiply a cost of the device's.
typedef enum tw_family_cost {
  TW_EFFICIENCY,  // of its main loop, as a share of the peak rate
  TW_STEP_COST,
  TW_LOAD_COST,
  TW_STORE_COST,
  TW_JOB_COST,
  TW_FAMILY_COSTS,
} tw_family_cost;

enum { TW_MAX_WIDTHS = 8 };

// In the kernel's own terms. Widths that follow the device are scaled when the seed is completed.
typedef struct tw_seed {
  const char *why;
  uint32_t needs, unless;              // tw_trait bits
  uint32_t lanes_m, lanes_n, lanes_k;  // in a plane of 32; 0 for 1
  uint32_t lane_m, lane_n, lane_k;     // a lane's share of a tile; on a CPU, lane_n counts vectors
  uint32_t partition_m, partition_n;   // elements
  uint32_t widths[TW_MAX_WIDTHS];      // its other legal values of partition_n
  uint32_t partitions_m, partitions_n, partitions_k;
  uint32_t depth_bytes;  // of a partition
  uint32_t stages;       // or as many as local memory holds, if that is 3 at least
  uint32_t load_planes, consumers;
  tw_feed feeds[2];
  uint32_t occupancy;
  uint32_t teams;
  bool short_vectors;  // a CPU's vectors are of 16 bytes, however wide its registers
  bool sheds_split;    // the code for splitting k slows it, enough to be worth a second kernel
  bool realigns;       // so fast that a pack may pay even for an operand that it could copy,
  bool packs[2];       // which the selector then asks for here, by side
  bool mirrors;        // worth trying with the operands swapped too
  const char *name;    // in profiles and recorded timings
  float costs[TW_FAMILY_COSTS];  // where the profile has none
} tw_seed;

// For tables of seeds.
#define FOR(traits, but) .needs = (traits), .unless = (but)
#define LANES(m, n, k) .lanes_m = (m), .lanes_n = (n), .lanes_k = (k)
#define EACH(m, n, k) .lane_m = (m), .lane_n = (n), .lane_k = (k)
#define BLOCK(count_m, count_n, m, n) \
  .partitions_m = (count_m), .partitions_n = (count_n), .partition_m = (m), .partition_n = (n)
#define OR(...) .widths = {__VA_ARGS__}
#define RING(count, bytes) .stages = (count), .depth_bytes = (bytes)
// Its costs are a line of a file in profiles/, or else it has never been timed.
#define FITTED(family) .name = #family, .costs = {TW_FITTED_##family}
#define NOMINAL(family, efficiency) .name = #family, .costs = {efficiency, 1, 1, 1, 1}
#define FEED(lhs, rhs) .feeds = {TW_FEED_##lhs, TW_FEED_##rhs}

#endif
