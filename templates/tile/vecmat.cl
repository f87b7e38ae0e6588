// Vecmat: each lane multiplies its share of k in the type of the sums.
typedef struct {
  spread lhs[PARTITION_M][LANE_DEPTH / SPREAD];
  spread rhs[LANE_COLS][LANE_DEPTH / SPREAD];
} tile_fragments;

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
