// For a tile whose sums are a plain array of runs.
typedef struct {
  sum_run runs[UNIT_SUMS / SUM_RUN];
} tile_sums;

INLINE void tile_begin(tile_sums *sums) {
  UNROLL for (uint nth = 0; nth < UNIT_SUMS / SUM_RUN; nth++) sums->runs[nth] = 0;
}

INLINE void tile_finish(const worker *self, tile_sums *sums) {}
INLINE sum_run tile_run(const tile_sums *sums, uint nth) { return sums->runs[nth]; }
INLINE void tile_set_run(tile_sums *sums, uint nth, sum_run run) { sums->runs[nth] = run; }
