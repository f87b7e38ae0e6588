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

// Going back and forth, each multiply shares an operand with the one before, which saves a read.
INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments) {
  UNROLL for (uint i = 0; i < TILES_M * LHS_RUN; i++) {
    const SUM lhs = PART(SUM, fragments->lhs[i / LHS_RUN], i % LHS_RUN);
    UNROLL for (uint nth = 0; nth < TILES_N * RHS_RUN; nth++) {
      const uint j = i % 2 ? TILES_N * RHS_RUN - 1 - nth : nth;
      const uint run = (i / LHS_RUN * TILES_N + j / RHS_RUN) * LHS_RUN + i % LHS_RUN;
      SUM *sum = &PART(SUM, sums->runs[run], j % RHS_RUN);
      *sum = MULTIPLY_ADD(lhs, PART(SUM, fragments->rhs[j / RHS_RUN], j % RHS_RUN), *sum);
    }
  }
}
