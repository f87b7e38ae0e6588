// Register: each lane multiplies LHS_RUN x RHS_RUN elements of every tile, one k to a step.
typedef struct {
  VECTOR(SUM, LHS_RUN) lhs[TILES_M];
  VECTOR(SUM, RHS_RUN) rhs[TILES_N];
} tile_fragments;

INLINE place tile_lane_place(const worker *self) {
  return place_at(self->lane / LANES_N * LHS_RUN, self->lane % LANES_N * RHS_RUN);
}

INLINE place tile_run_place(uint nth) { return place_at(nth % LHS_RUN, nth / LHS_RUN * TILE_N); }

INLINE void tile_load(const worker *self, tile_fragments *fragments, stage_pair from, uint step,
                      bool guarded) {
  const place mine = place_add(partition_origin(self), tile_lane_place(self));
  const uint k = partition_first_k(self);
  UNROLL for (uint i = 0; i < TILES_M; i++)
    fragments->lhs[i] =
        lhs_read_run(from.lhs, lhs_place(mine.row, k), lhs_place(i * TILE_M, step), guarded);
  UNROLL for (uint j = 0; j < TILES_N; j++)
    fragments->rhs[j] =
        rhs_read_run(from.rhs, rhs_place(mine.col, k), rhs_place(j * TILE_N, step), guarded);
}

INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments) {
  UNROLL for (uint i = 0; i < TILES_M; i++) {
    UNROLL for (uint j = 0; j < TILES_N; j++) {
      UNROLL for (uint row = 0; row < LHS_RUN; row++) {
        sum_run *sum = &sums->runs[(i * TILES_N + j) * LHS_RUN + row];
        *sum = MULTIPLY_ADD((sum_run)PART(SUM, fragments->lhs[i], row), fragments->rhs[j], *sum);
      }
    }
  }
}
