#include "select/seeds.h"

#include "base/numbers.h"

#define LANES(m, n, k) .lanes_m = (m), .lanes_n = (n), .lanes_k = (k)
#define EACH(m, n, k) .lane_m = (m), .lane_n = (n), .lane_k = (k)
#define BLOCK(count_m, count_n, m, n) \
  .partitions_m = (count_m), .partitions_n = (count_n), .partition_m = (m), .partition_n = (n)
#define RING(count, bytes) .stages = (count), .depth_bytes = (bytes)
#define FEED(lhs, rhs) .feeds = {TW_FEED_##lhs, TW_FEED_##rhs}

#define CPU(traits) .needs = (TW_ON_CPU | (traits))
#define FOR(traits, but) .needs = (traits), .unless = (but)
#define REGISTERS(traits, but) FOR(TW_ON_GPU | (traits), TW_HAS_MATRIX | (but))
#define VECMAT(traits, but) \
  .tile = TW_TILE_VECMAT, FOR(TW_ON_GPU | (traits), but), FEED(DIRECT, DIRECT), .mirrors = true
#define MMA(traits, but) .tile = TW_TILE_MMA, FOR(TW_HAS_MATRIX | (traits), but), FEED(ASYNC, ASYNC)
#define UNTIMED(name) .tile = TW_TILE_##name, .needs = TW_HAS_MATRIX, RING(2, 64)
#define WGMMA(traits, but) .tile = TW_TILE_WGMMA, FOR(TW_HAS_WGMMA | (traits), but), FEED(TMA, TMA)

// clang-format off
static const tw_seed SEEDS[] = {
  // Depths are no power of two, which would put every panel in the same sets of the cache.
  {"a CPU's packed panels of Rhs, with Lhs read in place", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE),
   EACH(6, 4, 1), BLOCK(1, 1, 516, 256), RING(1, 1088), FEED(DIRECT, SYNC), .mirrors = true, .efficiency = .92F},
  {"a CPU's panels of Rhs, three vectors wide to transpose faster", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE | TW_RHS_ALONG_K),
   EACH(8, 3, 1), BLOCK(1, 1, 512, 288), RING(1, 1088), FEED(DIRECT, SYNC), .mirrors = true, .efficiency = .98F},
  {"a CPU's wide panels of Rhs, for a shallow k", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE),
   EACH(6, 4, 1), BLOCK(1, 1, 132, 1024), RING(1, 576), FEED(DIRECT, SYNC), .efficiency = .9F},
  {"a CPU's packed panels of both operands", CPU(0),
   EACH(8, 3, 1), BLOCK(1, 1, 512, 288), RING(1, 576), .efficiency = .9F},
  {"a CPU's narrow packed panels of both operands", CPU(0), .unless = TW_LHS_IS_NATIVE,
   EACH(8, 1, 1), BLOCK(1, 1, 64, 32), RING(1, 2112), .mirrors = true, .efficiency = .7F},
  {"a CPU's narrow panel, for few columns", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE),
   EACH(8, 1, 1), BLOCK(1, 1, 256, 32), RING(1, 8256), FEED(DIRECT, SYNC), .mirrors = true, .efficiency = .7F},
  {"small operands that a CPU reads in place", CPU(TW_LHS_IS_NATIVE), .unless = TW_RHS_ALONG_K,
   EACH(6, 4, 1), BLOCK(1, 1, 132, 256), RING(1, 256), FEED(DIRECT, DIRECT), .efficiency = .68F},
  {"narrow operands that a CPU reads in place", CPU(TW_LHS_IS_NATIVE), .unless = TW_RHS_ALONG_K,
   EACH(8, 1, 1), BLOCK(1, 1, 64, 64), RING(1, 512), FEED(DIRECT, DIRECT), .mirrors = true, .efficiency = .55F},
  {"tiny matrices that a CPU reads in place, in short vectors", CPU(TW_LHS_IS_NATIVE | TW_IS_BATCHED), .unless = TW_RHS_ALONG_K,
   EACH(4, 1, 1), BLOCK(1, 1, 32, 32), RING(1, 128), FEED(DIRECT, DIRECT), .short_vectors = true, .efficiency = .13F},
  {"a few rows on a CPU, against Rhs read along k", CPU(TW_RHS_ALONG_K), .tile = TW_TILE_VECMAT,
   EACH(1, 4, 16), BLOCK(1, 1, 1, 4), RING(1, 256), FEED(DIRECT, DIRECT), .mirrors = true, .efficiency = .3F},
  {"a few rows on a CPU, against Rhs read along n", CPU(0), .unless = TW_RHS_ALONG_K,
   EACH(1, 4, 1), BLOCK(1, 1, 4, 2048), RING(1, 32), FEED(DIRECT, DIRECT), .mirrors = true, .efficiency = .2F},

  {"large blocks in registers, fed asynchronously", REGISTERS(TW_HAS_CP_ASYNC, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 64, 64), RING(3, 64), .efficiency = .75F},
  {"large blocks in registers", REGISTERS(0, TW_HAS_CP_ASYNC),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 64, 64), RING(2, 32), .efficiency = .78F},
  {"square blocks in registers", REGISTERS(0, TW_M_SETS_ALIGNMENT), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 64, 64), RING(3, 64), .occupancy = 2, .efficiency = .74F},
  {"wide blocks in registers", REGISTERS(0, TW_M_IS_RAGGED),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 64), RING(2, 64), .occupancy = 4, .efficiency = .66F},
  {"medium blocks in registers", REGISTERS(0, 0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 32), RING(2, 64), .occupancy = 4, .efficiency = .65F},
  {"small blocks in registers", REGISTERS(0, TW_M_SETS_ALIGNMENT), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 16, 32), RING(3, 128), .occupancy = 4, .efficiency = .48F},
  {"few rows in registers, against Rhs read along k", REGISTERS(TW_RHS_ALONG_K, 0), FEED(ASYNC, ASYNC),
   LANES(4, 8, 1), EACH(1, 1, 1), BLOCK(1, 2, 16, 32), RING(3, 128), .occupancy = 6, .mirrors = true, .efficiency = .50F},
  {"few rows in registers, against Rhs read along n", REGISTERS(0, TW_RHS_ALONG_K), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(1, 4, 16, 32), RING(3, 64), .occupancy = 6, .mirrors = true, .efficiency = .59F},
  {"few columns in registers", REGISTERS(0, TW_M_SETS_ALIGNMENT),
   LANES(8, 4, 1), EACH(4, 4, 1), BLOCK(4, 1, 32, 16), RING(2, 64), .occupancy = 6, .efficiency = .39F},
  {"a block to a plane, in registers", REGISTERS(0, TW_M_IS_RAGGED),
   LANES(4, 8, 1), EACH(4, 2, 1), BLOCK(1, 1, 16, 16), RING(2, 64), .occupancy = 16, .efficiency = .25F},
  {"small matrices in registers", REGISTERS(TW_IS_BATCHED, TW_M_IS_RAGGED),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 1, 16, 32), RING(2, 64), .occupancy = 10, .efficiency = .46F},
  {"many tiny matrices to a work-group", FOR(TW_ON_GPU | TW_IS_BATCHED, 0),
   LANES(4, 2, 1), EACH(2, 4, 1), BLOCK(1, 1, 8, 8), RING(1, 32), .teams = 16, .occupancy = 8, .efficiency = .13F},

  {"one row, against Rhs read along k", VECMAT(TW_RHS_ALONG_K, TW_IS_QUANTISED),
   LANES(1, 1, 32), EACH(1, 1, 4), BLOCK(1, 4, 1, 1), RING(1, 2048), .occupancy = 12, .efficiency = .13F},
  {"four rows, against Rhs read along k", VECMAT(TW_RHS_ALONG_K, TW_HAS_MATRIX | TW_HAS_BLOCKS | TW_HAS_ODD_BLOCKS | TW_M_IS_RAGGED),
   LANES(1, 1, 32), EACH(4, 4, 4), BLOCK(1, 4, 4, 4), RING(1, 1024), .occupancy = 4, .efficiency = .21F},
  {"one row, against quantised Rhs read along k", VECMAT(TW_RHS_ALONG_K | TW_IS_QUANTISED, TW_HAS_BLOCKS | TW_HAS_ODD_BLOCKS),
   LANES(1, 1, 32), EACH(1, 2, 4), BLOCK(1, 4, 1, 2), RING(1, 1024), .occupancy = 6, .efficiency = .1F},
  {"one row, against blocks that are decoded in place", VECMAT(TW_RHS_ALONG_K | TW_HAS_ODD_BLOCKS, 0),
   LANES(1, 1, 32), EACH(1, 4, 4), BLOCK(1, 4, 1, 4), RING(1, 1024), .occupancy = 4, .efficiency = .1F},
  {"one row, against scaled bytes and a deep k", VECMAT(TW_RHS_ALONG_K | TW_IS_QUANTISED, TW_RHS_IS_PACKED),
   LANES(1, 1, 32), EACH(1, 2, 4), BLOCK(1, 4, 1, 2), RING(1, 4096), .occupancy = 6, .efficiency = .105F},
  {"one row, against Rhs read along n", VECMAT(0, TW_RHS_ALONG_K),
   LANES(1, 8, 4), EACH(1, 4, 4), BLOCK(1, 4, 1, 32), RING(1, 128), .occupancy = 8, .efficiency = .10F},
  {"one row, against blocks that stay packed", .tile = TW_TILE_VECMAT, FOR(TW_HAS_BLOCKS, TW_HAS_MATRIX), FEED(TMA, TMA),
   LANES(1, 4, 8), EACH(1, 2, 4), BLOCK(1, 8, 1, 8), RING(6, 128), .load_planes = 2, .occupancy = 2, .mirrors = true, .efficiency = .2F},

  {"large blocks by mma", MMA(0, TW_HAS_WGMMA | TW_IS_F64 | TW_PROMOTES),
   BLOCK(2, 4, 64, 64), RING(3, 128), .efficiency = .48F},
  {"large blocks by mma, fed by the copy engine", .tile = TW_TILE_MMA, FEED(TMA, TMA),
   FOR(TW_HAS_MATRIX | TW_HAS_TMA | TW_IS_COPYABLE, TW_HAS_WGMMA | TW_IS_F64 | TW_PROMOTES),
   BLOCK(2, 4, 64, 64), RING(4, 128), .load_planes = 4, .efficiency = .5F},
  {"square blocks by mma", MMA(0, TW_HAS_WGMMA | TW_M_IS_RAGGED),
   BLOCK(2, 4, 64, 32), RING(3, 256), .efficiency = .42F},
  {"medium blocks by mma", MMA(0, TW_HAS_WGMMA),
   BLOCK(2, 2, 32, 32), RING(3, 128), .occupancy = 3, .efficiency = .35F},
  {"few rows by mma", MMA(0, TW_HAS_WGMMA),
   BLOCK(1, 4, 16, 16), RING(4, 256), .occupancy = 2, .mirrors = true, .efficiency = .2F},
  {"few columns and a shallow k by mma", MMA(0, TW_M_IS_RAGGED),
   BLOCK(4, 1, 64, 16), RING(1, 32), .occupancy = 8, .efficiency = .05F},
  {"small matrices by mma", MMA(TW_IS_BATCHED, TW_M_IS_RAGGED),
   BLOCK(2, 2, 16, 16), RING(1, 64), .occupancy = 12, .efficiency = .26F},
  {"many tiny matrices to a work-group, by mma", MMA(TW_IS_BATCHED, TW_M_IS_RAGGED),
   BLOCK(1, 1, 16, 16), RING(1, 32), .teams = 4, .occupancy = 8, .efficiency = .05F},
  {"few rows by mma, against blocks that stay packed", .tile = TW_TILE_MMA, FOR(TW_HAS_MATRIX | TW_HAS_BLOCKS, 0), FEED(ASYNC, TMA),
   BLOCK(1, 8, 16, 16), RING(4, 512), .load_planes = 4, .mirrors = true, .efficiency = .25F},
  {"the same on seven planes, to leave fewer compute units idle", .tile = TW_TILE_MMA, FOR(TW_HAS_MATRIX | TW_HAS_BLOCKS, 0), FEED(ASYNC, TMA),
   BLOCK(1, 7, 16, 16), RING(4, 512), .load_planes = 4, .mirrors = true, .efficiency = .25F},

  {"wide blocks by wgmma", WGMMA(TW_IS_COPYABLE, TW_PROMOTES),
   EACH(1, 256, 1), BLOCK(2, 1, 64, 256), RING(4, 128), .load_planes = 4, .efficiency = .82F},
  {"wide blocks by wgmma, in halves whose sums move on", WGMMA(TW_IS_COPYABLE | TW_PROMOTES, 0),
   EACH(1, 128, 1), BLOCK(2, 1, 64, 256), RING(4, 128), .load_planes = 4, .efficiency = .75F},
  {"the largest blocks by wgmma, for the fewest loads", WGMMA(TW_IS_COPYABLE, TW_PROMOTES | TW_M_SETS_ALIGNMENT),
   EACH(1, 192, 1), BLOCK(2, 1, 128, 192), RING(3, 128), .load_planes = 4, .efficiency = .74F},
  {"tall blocks by wgmma", WGMMA(TW_IS_COPYABLE, 0),
   EACH(1, 128, 1), BLOCK(2, 1, 128, 128), RING(4, 128), .load_planes = 4, .efficiency = .81F},
  {"blocks between square and wide by wgmma, to fill the last wave", WGMMA(TW_IS_COPYABLE, TW_M_SETS_ALIGNMENT),
   EACH(1, 192, 1), BLOCK(2, 1, 64, 192), RING(4, 128), .load_planes = 4, .efficiency = .8F},
  {"square blocks by wgmma", WGMMA(TW_IS_COPYABLE, TW_M_IS_RAGGED),
   EACH(1, 128, 1), BLOCK(2, 1, 64, 128), RING(6, 128), .load_planes = 4, .efficiency = .79F},
  {"medium blocks by wgmma", WGMMA(TW_IS_COPYABLE, TW_M_IS_RAGGED),
   EACH(1, 64, 1), BLOCK(2, 1, 64, 64), RING(8, 128), .load_planes = 4, .efficiency = .58F},
  {"small blocks by wgmma", WGMMA(TW_IS_COPYABLE, 0),
   EACH(1, 64, 1), BLOCK(1, 1, 64, 64), RING(6, 256), .load_planes = 4, .efficiency = .47F},
  {"narrow blocks by wgmma", WGMMA(TW_IS_COPYABLE, TW_M_SETS_ALIGNMENT),
   EACH(1, 32, 1), BLOCK(1, 1, 64, 32), RING(8, 256), .load_planes = 4, .mirrors = true, .efficiency = .24F},
  {"few columns by wgmma", WGMMA(TW_IS_COPYABLE, 0),
   EACH(1, 16, 1), BLOCK(1, 1, 64, 16), RING(8, 256), .load_planes = 4, .mirrors = true, .efficiency = .13F},

  {"tf32x3 by wgmma, split by the loading planes", WGMMA(TW_SPLITS, 0),
   EACH(1, 128, 1), BLOCK(2, 1, 64, 128), RING(3, 128), .load_planes = 4, .efficiency = .6F},
  {"tall blocks by wgmma, decoded by the loading planes", WGMMA(TW_IS_QUANTISED, 0),
   EACH(1, 128, 1), BLOCK(2, 1, 128, 128), RING(4, 128), .load_planes = 8, .sheds_split = true, .efficiency = .5F},
  {"square blocks by wgmma, copied a word or two at a time", .tile = TW_TILE_WGMMA, FEED(ASYNC, ASYNC),
   FOR(TW_HAS_WGMMA | TW_HAS_CP_ASYNC | TW_COPIES_IN_WORDS, TW_IS_COPYABLE | TW_M_SETS_ALIGNMENT),
   EACH(1, 128, 1), BLOCK(2, 1, 64, 128), RING(4, 128), .load_planes = 8, .efficiency = .5F},
  {"tall blocks by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE | TW_PROMOTES),
   EACH(1, 128, 1), BLOCK(4, 1, 64, 128), RING(2, 128), .efficiency = .19F},
  {"square blocks by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE | TW_SPLITS | TW_M_IS_RAGGED),
   EACH(1, 128, 1), BLOCK(2, 1, 64, 128), RING(2, 64), .occupancy = 2, .efficiency = .13F},
  {"small blocks by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE),
   EACH(1, 64, 1), BLOCK(1, 1, 64, 64), RING(2, 128), .occupancy = 3, .efficiency = .12F},
  {"few columns by wgmma, through registers", WGMMA(0, TW_IS_COPYABLE | TW_M_IS_RAGGED),
   EACH(1, 16, 1), BLOCK(1, 1, 64, 16), RING(2, 128), .occupancy = 5, .mirrors = true, .efficiency = .07F},
  {"large blocks by mma, where wgmma would need a transpose", MMA(TW_NEEDS_TRANSPOSE, TW_PROMOTES),
   BLOCK(2, 4, 64, 64), RING(3, 128), .efficiency = .48F},

  // Seldom the best, so only a tuner tries them.
  {"a CPU's taller tiles", CPU(TW_IS_TUNING),
   EACH(12, 2, 1), BLOCK(1, 1, 516, 256), RING(1, 1088), .efficiency = .8F},
  {"a CPU's packed panels of Lhs, with Rhs read in place", CPU(TW_IS_TUNING), .unless = TW_RHS_ALONG_K,
   EACH(8, 3, 1), BLOCK(1, 1, 512, 480), RING(1, 1088), FEED(SYNC, DIRECT), .efficiency = .75F},
  {"square blocks in registers, on many planes", REGISTERS(TW_IS_TUNING, 0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 32, 64), RING(2, 64), .occupancy = 2, .efficiency = .62F},
  {"medium blocks in registers, fed asynchronously", REGISTERS(TW_IS_TUNING | TW_HAS_CP_ASYNC, 0), FEED(SCATTER, SCATTER),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 32), RING(4, 64), .occupancy = 5, .efficiency = .62F},
  {"flat blocks by wgmma, two to a compute unit", WGMMA(TW_IS_TUNING | TW_IS_COPYABLE, 0),
   EACH(1, 128, 1), BLOCK(1, 1, 64, 128), RING(4, 128), .load_planes = 4, .occupancy = 2, .efficiency = .55F},

  // These are sized to fit the registers and local memory, and have never been timed.
  {"large blocks on CDNA's matrix cores", UNTIMED(MFMA), BLOCK(2, 2, 64, 64), .efficiency = .4F},
  {"small blocks on CDNA's matrix cores", UNTIMED(MFMA), BLOCK(2, 2, 16, 32), .occupancy = 4, .efficiency = .2F},
  {"large blocks on RDNA's matrix units", UNTIMED(WMMA), BLOCK(2, 4, 64, 32), .efficiency = .4F},
  {"small blocks on RDNA's matrix units", UNTIMED(WMMA), BLOCK(2, 2, 16, 32), .occupancy = 4, .efficiency = .2F},
  {"large blocks on Intel's matrix engines", UNTIMED(DPAS), BLOCK(8, 8, 16, 16), .efficiency = .4F},
  {"small blocks on Intel's matrix engines", UNTIMED(DPAS), BLOCK(4, 4, 8, 16), .occupancy = 4, .efficiency = .2F},
};
// clang-format on

const tw_seed *tw_seed_at(size_t nth) { return nth < TW_COUNT(SEEDS) ? &SEEDS[nth] : NULL; }
