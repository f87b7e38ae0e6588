// A CPU core has far more sums than registers, so it takes one tile at a time through the whole
// depth of the stage. It minds the edges itself, with a loop for each width of a tile.
#define ROW_RUNS (TILE_N / SUM_RUN)
#define TILE_RUNS (TILE_M * ROW_RUNS)

typedef struct {
#if FINISHES_LATE
  stage_pair last;  // waits for the writer, so that stores overlap the next tile's multiplies
#endif
  bool are_zero;    // and not yet written, which spares a pass over them
  sum_run runs[TILES_M * TILES_N][TILE_RUNS];  // the first also holds each tile that is finished
} tile_sums;

#if FINISHES_LATE
INLINE void tile_begin(tile_sums *sums) { sums->are_zero = true, sums->last = (stage_pair){0}; }
#else
INLINE void tile_begin(tile_sums *sums) { sums->are_zero = true; }

INLINE uint tile_at(place at) {
  return at.row % PARTITION_M / TILE_M * TILES_N + at.col % PARTITION_N / TILE_N;
}
#endif

INLINE void multiply_step(sum_run *sums, stage_pair from, place at, int k, uint runs, bool guard) {
#if RHS_IS_DIRECT_ACROSS_K && PREFETCHES_IN_PLACE
  UNROLL for (uint col = 0; col < runs * SUM_RUN; col += 64 / RHS_BLOCK_BYTES)
    prefetch_line(rhs_move(from.rhs_source, rhs_place(at.col + col, k + STAGE_K)).address);
#endif
#if LHS_IS_DIRECT_ACROSS_K && PREFETCHES_IN_PLACE
  prefetch_line(lhs_move(from.lhs_source, lhs_place(at.row, k)).address + 128);
#endif
  sum_run rhs[ROW_RUNS];
  UNROLL for (uint j = 0; j < runs; j++)
    rhs[j] = rhs_read_run(from.rhs, rhs_place(at.col, k), rhs_place(j * SUM_RUN, 0), guard);
  UNROLL for (uint i = 0; i < TILE_M; i++) {
    const sum_run lhs = lhs_read_run(from.lhs, lhs_place(at.row, k), lhs_place(i, 0), guard);
    UNROLL for (uint j = 0; j < runs; j++)
      sums[i * ROW_RUNS + j] = MULTIPLY_ADD(lhs, rhs[j], sums[i * ROW_RUNS + j]);
  }
}

// Between steps it prefetches the next stage, and the next rows of an Lhs that is read in place.
INLINE void multiply_deep(sum_run *sums, stage_pair from, place at, int end, uint runs, uint nth) {
  for (int k = 0, slice = nth * (STAGE_K / 16); k < end; slice++) {
#if RHS_IS_PREFETCHED
    rhs_prefetch(from.rhs_source, slice);
#endif
#if LHS_IS_PREFETCHED
    const int rhs_slices = !RHS_IS_PREFETCHED ? 0 : RHS_COL_MAJOR ? from.cols : STAGE_K;
    lhs_prefetch(from.lhs_source, slice - rhs_slices);
#elif !LHS_COL_MAJOR && PREFETCHES_IN_PLACE
    const window below = lhs_move(from.lhs_source, lhs_place(at.row + TILE_M, k));
    UNROLL for (uint i = 0; at.col == 0 && i < TILE_M * sizeof(SUM) / 4; i++)
      prefetch_line(below.address + i % TILE_M * below.pitch + i / TILE_M * 64);
#endif
    NO_UNROLL for (const int pause = min(k + 16, end); k < pause; k++)
      multiply_step(sums, from, at, k, runs, false);
  }
}

#if TILE_M > 1 && HAS_EDGE_LOOPS
static __attribute__((noinline))  // a copy for each caller would double the time of compiling
#else
INLINE
#endif
void multiply_tile(tile_sums *kept, const stage_pair *stages, place at, bool finishes) {
  const stage_pair from = *stages;
#if FINISHES_LATE
  const uint nth = at.row / TILE_M * ((from.cols + TILE_N - 1) / TILE_N) + at.col / TILE_N;
#else
  const uint nth = tile_at(at);
#endif
  sum_run sums[TILE_RUNS];
  UNROLL for (uint i = 0; i < TILE_RUNS; i++) sums[i] = 0;
  if (!kept->are_zero) UNROLL for (uint i = 0; i < TILE_RUNS; i++) sums[i] = kept->runs[nth][i];
  const uint needed = clamp((from.cols - (int)at.col - 1) / SUM_RUN + 1, FEWEST_RUNS, ROW_RUNS);
  int depth = min(from.depth, STAGE_K);
#if LHS_IS_DIRECT_ACROSS_K || RHS_IS_DIRECT_ACROSS_K
  depth = min(depth, min(lhs_unguarded_depth(from.lhs_source, at.row + TILE_M),
                         rhs_unguarded_depth(from.rhs_source, at.col + needed * SUM_RUN)));
#endif
  UNROLL for (uint runs = FEWEST_RUNS; runs <= ROW_RUNS; runs++)
    if (runs == needed) multiply_deep(sums, from, at, depth, runs, nth);
#if LHS_IS_DIRECT_ACROSS_K || RHS_IS_DIRECT_ACROSS_K
  NO_UNROLL for (int k = depth; k < min(from.depth, STAGE_K); k++)
    multiply_step(sums, from, at, k, ROW_RUNS, true);
#endif
  UNROLL for (uint i = 0; i < TILE_RUNS; i++) kept->runs[finishes ? 0 : nth][i] = sums[i];
}

INLINE void tile_multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
#if FINISHES_LATE
  if (from.depth <= STAGE_K) {
    sums->last = from;
    return;
  }
#endif
  const place origin = partition_origin(self);
  for (int row = origin.row; row < min(from.rows, (int)origin.row + PARTITION_M); row += TILE_M)
    for (int col = origin.col; col < min(from.cols, (int)origin.col + PARTITION_N); col += TILE_N)
      multiply_tile(sums, &from, place_at(row, col), false);
  sums->are_zero = false;
}

INLINE void tile_finish(const worker *self, tile_sums *sums) {}

#if FINISHES_LATE
INLINE void tile_finish_at(tile_sums *all, place at) { multiply_tile(all, &all->last, at, true); }
#else
INLINE void tile_finish_at(tile_sums *all, place at) {
  UNROLL for (uint i = 0; i < TILE_RUNS; i++)
    all->runs[0][i] = all->are_zero ? (sum_run)0 : all->runs[tile_at(at)][i];
}

#endif
INLINE sum_run tile_run(const tile_sums *sums, uint nth) { return sums->runs[0][nth]; }
INLINE place tile_lane_place(const worker *self) { return place_at(0, 0); }
INLINE place tile_run_place(uint i) { return place_at(i / ROW_RUNS, i % ROW_RUNS * SUM_RUN); }
