#include "select/seeds.h"

#include "base/numbers.h"

#define LANES(m, n, k) .lanes_m = (m), .lanes_n = (n), .lanes_k = (k)
#define EACH(m, n, k) .lane_m = (m), .lane_n = (n), .lane_k = (k)
#define BLOCK(count_m, count_n, m, n) \
  .partitions_m = (count_m), .partitions_n = (count_n), .partition_m = (m), .partition_n = (n)
#define RING(count, bytes) .stages = (count), .depth_bytes = (bytes)
#define FEED(lhs, rhs) .feeds = {TW_FEED_##lhs, TW_FEED_##rhs}

#define CPU(traits) .needs = TW_ON_CPU | (traits)
#define SCALAR(traits) .needs = TW_ON_GPU | (traits), .unless = TW_HAS_MATRIX
#define MATRIX(traits) .tile = TW_TILE_MMA, .needs = TW_HAS_MATRIX | (traits), FEED(ASYNC, ASYNC)
#define UNTIMED(name) .tile = TW_TILE_##name, .needs = TW_HAS_MATRIX, RING(2, 64)
#define WGMMA(traits) .tile = TW_TILE_WGMMA, .needs = TW_HAS_WGMMA | (traits), FEED(TMA, TMA)

// clang-format off
static const tw_seed SEEDS[] = {
  {"a CPU's packed panels of Rhs, with Lhs read in place", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE),
   EACH(6, 4, 1), BLOCK(1, 1, 516, 256), RING(1, 2048), FEED(DIRECT, SYNC), .mirrors = true, .efficiency = .9F},
  {"a CPU's packed panels of both operands", CPU(0),
   EACH(8, 3, 1), BLOCK(1, 1, 256, 288), RING(1, 1024), .efficiency = .88F},
  {"a CPU's narrow panel, for few columns", CPU(TW_LHS_ALONG_K | TW_LHS_IS_NATIVE),
   EACH(8, 1, 1), BLOCK(1, 1, 256, 32), RING(1, 8192), FEED(DIRECT, SYNC), .mirrors = true, .efficiency = .7F},
  {"a few rows on a CPU, against Rhs read along k", CPU(TW_RHS_ALONG_K), .tile = TW_TILE_VECMAT,
   EACH(1, 4, 16), BLOCK(1, 1, 1, 4), RING(1, 256), FEED(DIRECT, DIRECT), .mirrors = true, .efficiency = .3F},
  {"a few rows on a CPU, against Rhs read along n", CPU(0), .unless = TW_RHS_ALONG_K,
   EACH(1, 4, 1), BLOCK(1, 1, 4, 2048), RING(1, 32), FEED(DIRECT, DIRECT), .mirrors = true, .efficiency = .2F},

  {"large blocks in registers", SCALAR(0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 64, 64), RING(2, 32), .efficiency = .75F},
  {"square blocks in registers", SCALAR(0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(4, 2, 32, 64), RING(2, 32), .occupancy = 2, .efficiency = .7F},
  {"medium blocks in registers", SCALAR(0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 2, 32, 32), RING(2, 64), .occupancy = 4, .efficiency = .6F},
  {"small blocks in registers", SCALAR(0),
   LANES(4, 8, 1), EACH(4, 4, 1), BLOCK(2, 1, 16, 32), RING(2, 64), .occupancy = 8, .efficiency = .4F},
  {"one row, against Rhs read along k", .needs = TW_ON_GPU | TW_RHS_ALONG_K, .tile = TW_TILE_VECMAT,
   LANES(1, 1, 32), EACH(1, 2, 4), BLOCK(1, 4, 1, 2), RING(1, 2048), FEED(DIRECT, DIRECT), .occupancy = 8, .mirrors = true, .efficiency = .2F},
  {"one row, against Rhs read along n", .needs = TW_ON_GPU, .unless = TW_RHS_ALONG_K, .tile = TW_TILE_VECMAT,
   LANES(1, 8, 4), EACH(1, 4, 4), BLOCK(1, 4, 1, 32), RING(1, 128), FEED(DIRECT, DIRECT), .occupancy = 8, .mirrors = true, .efficiency = .2F},

  {"large blocks on the matrix units", MATRIX(0), .unless = TW_HAS_WGMMA,
   BLOCK(2, 4, 64, 64), RING(3, 128), .efficiency = .6F},
  {"medium blocks on the matrix units", MATRIX(0),
   BLOCK(2, 2, 32, 32), RING(4, 128), .occupancy = 3, .efficiency = .35F},

  {"large blocks on Hopper's tensor cores", WGMMA(TW_IS_COPYABLE), .unless = TW_PROMOTES,
   EACH(1, 256, 1), BLOCK(2, 1, 64, 256), RING(4, 128), .load_planes = 4, .efficiency = .85F},
  {"square blocks on Hopper's tensor cores", WGMMA(0),
   EACH(1, 128, 1), BLOCK(2, 1, 64, 128), RING(4, 128), .load_planes = 4, .efficiency = .7F},

  // These are sized to fit the registers and local memory, and have never been timed.
  {"large blocks on CDNA's matrix cores", UNTIMED(MFMA), BLOCK(2, 2, 64, 64), .efficiency = .4F},
  {"small blocks on CDNA's matrix cores", UNTIMED(MFMA), BLOCK(2, 2, 16, 32), .occupancy = 4, .efficiency = .2F},
  {"large blocks on RDNA's matrix units", UNTIMED(WMMA), BLOCK(2, 4, 64, 32), .efficiency = .4F},
  {"small blocks on RDNA's matrix units", UNTIMED(WMMA), BLOCK(2, 2, 16, 32), .occupancy = 4, .efficiency = .2F},
  {"large blocks on Intel's matrix engines", UNTIMED(DPAS), BLOCK(4, 8, 32, 16), .efficiency = .4F},
  {"small blocks on Intel's matrix engines", UNTIMED(DPAS), BLOCK(2, 4, 16, 16), .occupancy = 4, .efficiency = .2F},
};
// clang-format on

const tw_seed *tw_seed_at(size_t nth) { return nth < TW_COUNT(SEEDS) ? &SEEDS[nth] : NULL; }
