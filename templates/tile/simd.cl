// A CPU core has far more sums than registers, so it takes one tile at a time through the whole
// depth of the stage. It minds the edges itself.
#define ROW_RUNS (TILE_N / SUM_RUN)
#define TILE_RUNS (TILE_M * ROW_RUNS)

typedef struct {
  sum_run runs[TILES_M * TILES_N * TILE_RUNS];
  bool are_zero;  // and not yet written, which spares a pass over them
} tile_sums;

INLINE void tile_begin(tile_sums *sums) { sums->are_zero = true; }

INLINE void multiply_tile(sum_run *kept, bool are_zero, stage_pair from, place at, bool guarded) {
  sum_run sums[TILE_RUNS];
  UNROLL for (uint nth = 0; nth < TILE_RUNS; nth++) sums[nth] = 0;
  if (!are_zero) {
    UNROLL for (uint nth = 0; nth < TILE_RUNS; nth++) sums[nth] = kept[nth];
  }
  for (int k = 0; k < from.depth; k++) {
    sum_run rhs[ROW_RUNS];
    UNROLL for (uint j = 0; j < ROW_RUNS; j++)
      rhs[j] = rhs_read_run(from.rhs, rhs_place(at.col, k), rhs_place(j * SUM_RUN, 0), guarded);
    UNROLL for (uint i = 0; i < TILE_M; i++) {
      const sum_run lhs = lhs_read_run(from.lhs, lhs_place(at.row, k), lhs_place(i, 0), guarded);
      UNROLL for (uint j = 0; j < ROW_RUNS; j++)
        sums[i * ROW_RUNS + j] = MULTIPLY_ADD(lhs, rhs[j], sums[i * ROW_RUNS + j]);
    }
  }
  UNROLL for (uint nth = 0; nth < TILE_RUNS; nth++) kept[nth] = sums[nth];
}

INLINE void tile_multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
  const place origin = partition_origin(self);
  for (uint i = 0; i < TILES_M && (int)(origin.row + i * TILE_M) < from.rows; i++) {
    for (uint j = 0; j < TILES_N && (int)(origin.col + j * TILE_N) < from.cols; j++) {
      const place at = place_add(origin, place_at(i * TILE_M, j * TILE_N));
      sum_run *kept = sums->runs + (i * TILES_N + j) * TILE_RUNS;
      if (lhs_needs_guard(from.lhs, lhs_place(at.row, 0), TILE_M, from.depth) ||
          rhs_needs_guard(from.rhs, rhs_place(at.col, 0), TILE_N, from.depth))
        multiply_tile(kept, sums->are_zero, from, at, true);
      else
        multiply_tile(kept, sums->are_zero, from, at, false);
    }
  }
  sums->are_zero = false;
}

INLINE void tile_finish(const worker *self, tile_sums *sums) {
  if (!sums->are_zero) return;
  for (uint nth = 0; nth < TILES_M * TILES_N * TILE_RUNS; nth++) sums->runs[nth] = 0;
}

INLINE sum_run tile_run(const tile_sums *sums, uint nth) { return sums->runs[nth]; }
INLINE place tile_lane_place(const worker *self) { return place_at(0, 0); }
INLINE place tile_run_place(uint nth) {
  return place_at(nth % TILE_RUNS / ROW_RUNS, nth / TILE_RUNS * TILE_N + nth % ROW_RUNS * SUM_RUN);
}
