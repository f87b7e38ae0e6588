// The sums of tiles for few rows: the lanes share k as well as n, so that they read Rhs in
// long lines whichever way it lies, and add up their sums at the end.
#define LANES_K (PLANE_DIM / LANES_N)
#define LANE_DEPTH (TILE_K / LANES_K)
#define LANE_COLS (TILES_N * SUM_RUN)

// A CPU keeps a whole vector of sums along k for each element, and adds those up at the end too.
typedef VECTOR(SUM, SPREAD) spread;

typedef struct {
  spread running[PARTITION_M][LANE_COLS];
  SUM totals[UNIT_SUMS];
} tile_sums;

INLINE place tile_lane_place(const worker *self) {
  return place_at(0, self->lane % LANES_N * SUM_RUN);
}

INLINE place tile_run_place(uint nth) { return place_at(nth % TILE_M, nth / TILE_M * TILE_N); }

INLINE void tile_begin(tile_sums *sums) {
  UNROLL for (uint i = 0; i < PARTITION_M; i++)
    UNROLL for (uint j = 0; j < LANE_COLS; j++) sums->running[i][j] = 0;
}

// By halves, so that the additions are of vectors too.
INLINE SUM sum_of_places(spread all) {
#if SPREAD > 8
  all.lo += all.hi;
#endif
#if SPREAD > 4
  all.s0123 += all.s4567;
#endif
#if SPREAD > 2
  all.s01 += all.s23;
#endif
#if SPREAD > 1
  all.s0 += all.s1;
#endif
  return PART(SUM, all, 0);
}

INLINE void tile_finish(const worker *self, tile_sums *sums) {
  UNROLL for (uint i = 0; i < PARTITION_M; i++) {
    UNROLL for (uint j = 0; j < LANE_COLS; j++) {
      const uint run = (i / TILE_M * TILES_N + j / SUM_RUN) * TILE_M + i % TILE_M;
      sums->totals[run * SUM_RUN + j % SUM_RUN] = sum_of_places(sums->running[i][j]);
    }
  }
  plane_sum(self, sums->totals);
}

INLINE sum_run tile_run(const tile_sums *sums, uint nth) {
  return JOIN(vload, SUM_RUN)(nth, sums->totals);
}

INLINE void tile_set_run(tile_sums *sums, uint nth, sum_run run) {
  UNROLL for (uint i = 0; i < SUM_RUN; i++) sums->totals[nth * SUM_RUN + i] = PART(SUM, run, i);
}
