// Vecmat, for few rows: the lanes share k as well as n, so that they read Rhs in long lines
// whichever way it lies, and add up their sums at the end.
#define LANES_K (PLANE_DIM / LANES_N)
#define LANE_DEPTH (TILE_K / LANES_K)
#define LANE_COLS (TILES_N * SUM_RUN)

// A CPU keeps a whole vector of sums along k for each element, and adds those up at the end too.
typedef VECTOR(SUM, SPREAD) spread;

typedef struct {
  spread lhs[PARTITION_M][LANE_DEPTH / SPREAD];
  spread rhs[LANE_COLS][LANE_DEPTH / SPREAD];
} tile_fragments;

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

INLINE void tile_load(const worker *self, tile_fragments *fragments, stage_pair from, uint step,
                      bool guarded) {
  const place mine = place_add(partition_origin(self), tile_lane_place(self));
  const uint lane_k = partition_first_k(self) + self->lane / LANES_N * LANE_DEPTH;
  UNROLL for (uint i = 0; i < PARTITION_M; i++) {
    UNROLL for (uint k = 0; k < LANE_DEPTH; k += LHS_RUN) {
      const place delta = lhs_place(i, step * TILE_K + k);
      VECTOR(SUM, LHS_RUN) run = lhs_read_run(from.lhs, lhs_place(mine.row, lane_k), delta, guarded);
      UNROLL for (uint nth = 0; nth < LHS_RUN / SPREAD; nth++)
        fragments->lhs[i][k / SPREAD + nth] = PART(spread, run, nth);
    }
  }
  UNROLL for (uint j = 0; j < LANE_COLS; j += RHS_RUN_IS_ALONG_K ? 1 : RHS_RUN) {
    UNROLL for (uint k = 0; k < LANE_DEPTH; k += RHS_RUN_IS_ALONG_K ? RHS_RUN : 1) {
      const place delta = rhs_place(j / SUM_RUN * TILE_N + j % SUM_RUN, step * TILE_K + k);
      VECTOR(SUM, RHS_RUN) run = rhs_read_run(from.rhs, rhs_place(mine.col, lane_k), delta, guarded);
      UNROLL for (uint nth = 0; nth < RHS_RUN / SPREAD; nth++) {
        if (RHS_RUN_IS_ALONG_K)
          fragments->rhs[j][k / SPREAD + nth] = PART(spread, run, nth);
        else
          fragments->rhs[j + nth][k] = PART(spread, run, nth);
      }
    }
  }
}

INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments) {
  UNROLL for (uint k = 0; k < LANE_DEPTH / SPREAD; k++)
    UNROLL for (uint i = 0; i < PARTITION_M; i++)
      UNROLL for (uint j = 0; j < LANE_COLS; j++)
        sums->running[i][j] =
            MULTIPLY_ADD(fragments->lhs[i][k], fragments->rhs[j][k], sums->running[i][j]);
}

INLINE void tile_finish(const worker *self, tile_sums *sums) {
  UNROLL for (uint i = 0; i < PARTITION_M; i++) {
    UNROLL for (uint j = 0; j < LANE_COLS; j++) {
      SUM total = PART(SUM, sums->running[i][j], 0);
      UNROLL for (uint nth = 1; nth < SPREAD; nth++) total += PART(SUM, sums->running[i][j], nth);
      const uint run = (i / TILE_M * TILES_N + j / SUM_RUN) * TILE_M + i % TILE_M;
      sums->totals[run * SUM_RUN + j % SUM_RUN] = total;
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
