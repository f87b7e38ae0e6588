// A matrix instruction, by a plane at a time. Its layout fragment says which lane holds what, and
// `matrix_multiply` is the instruction itself or its emulation.
#define TILE_RUNS (UNIT_SUMS / SUM_RUN / (TILES_M * TILES_N))
#define FRAGMENT_PARTS (SPLITS_TO_TF32 ? 2 : 1)

typedef struct {
  LHS_WORD lhs[FRAGMENT_PARTS][TILES_M][LHS_WORDS];
  RHS_WORD rhs[FRAGMENT_PARTS][TILES_N][RHS_WORDS];
} tile_fragments;

INLINE place tile_lane_place(const worker *self) { return matrix_sum_place(self->lane, 0); }

INLINE place tile_run_place(uint nth) {
  return place_add(place_at(0, nth / TILE_RUNS * TILE_N), matrix_sum_place(0, nth % TILE_RUNS));
}

INLINE void tile_load(const worker *self, tile_fragments *fragments, stage_pair from, uint step,
                      bool guarded) {
  const place origin = partition_origin(self);
  const uint k = partition_first_k(self);
  UNROLL for (uint part = 0; part < FRAGMENT_PARTS; part++) {
    UNROLL for (uint i = 0; i < TILES_M; i++)
      lhs_load_fragment(self, fragments->lhs[part][i], from.lhs, part, lhs_place(origin.row, k),
                        lhs_place(i * TILE_M, step * TILE_K), guarded);
    UNROLL for (uint j = 0; j < TILES_N; j++)
      rhs_load_fragment(self, fragments->rhs[part][j], from.rhs, part, rhs_place(origin.col, k),
                        rhs_place(j * TILE_N, step * TILE_K), guarded);
  }
#if LHS_LEAVES_ROUNDING || LHS_LEAVES_SIGNS || LHS_SUMS_TAKE_ZERO_POINTS
  UNROLL for (uint nth = 0; nth < TILES_M * LHS_WORDS; nth++)
    lhs_amend_word(self, &fragments->lhs[0][nth / LHS_WORDS][nth % LHS_WORDS], nth % LHS_WORDS, from);
#endif
#if RHS_LEAVES_ROUNDING || RHS_LEAVES_SIGNS || RHS_SUMS_TAKE_ZERO_POINTS
  UNROLL for (uint nth = 0; nth < TILES_N * RHS_WORDS; nth++)
    rhs_amend_word(self, &fragments->rhs[0][nth / RHS_WORDS][nth % RHS_WORDS], nth % RHS_WORDS, from);
#endif
}

INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments) {
  UNROLL for (uint i = 0; i < TILES_M; i++) {
    UNROLL for (uint nth = 0; nth < TILES_N; nth++) {
      // Going back and forth reuses a fragment at each turn.
      const uint j = i % 2 ? TILES_N - 1 - nth : nth;
      sum_run *kept = sums->runs + (i * TILES_N + j) * TILE_RUNS;
      VECTOR(MATRIX_SUM, SUM_RUN) fresh[TILE_RUNS];
#if PROMOTES_SUMS
      UNROLL for (uint run = 0; run < TILE_RUNS; run++) fresh[run] = 0;
#else
      UNROLL for (uint run = 0; run < TILE_RUNS; run++) fresh[run] = kept[run];
#endif
#if SPLITS_TO_TF32
      matrix_multiply(self, fresh, fragments->lhs[1][i], fragments->rhs[0][j]);
      matrix_multiply(self, fresh, fragments->lhs[0][i], fragments->rhs[1][j]);
#endif
      matrix_multiply(self, fresh, fragments->lhs[0][i], fragments->rhs[0][j]);
#if PROMOTES_SUMS
      UNROLL for (uint run = 0; run < TILE_RUNS; run++) kept[run] += CONVERT(SUM, SUM_RUN)(fresh[run]);
#else
      UNROLL for (uint run = 0; run < TILE_RUNS; run++) kept[run] = fresh[run];
#endif
    }
  }
}
