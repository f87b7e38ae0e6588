// For a tile that loads a step of the stages into registers, and then multiplies that.
INLINE void multiply_steps(const worker *self, tile_sums *sums, stage_pair from, bool guarded) {
#if SCALES_IN_GROUPS
  UNROLL for (uint step = 0; step < GROUP_K / TILE_K; step++) {
    tile_fragments fragments;
    tile_load(self, &fragments, from, from.first_k / TILE_K + step, guarded);
#else
  UNROLL for (uint step = 0; step < TILE_STEPS; step++) {
    tile_fragments fragments;
    tile_load(self, &fragments, from, step, guarded);
#endif
    tile_multiply(self, sums, &fragments);
  }
}

INLINE void tile_multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
#if HAS_DIRECT_OPERAND
  if (lhs_needs_guard(from.lhs, place_at(0, 0), STAGE_M, STAGE_K) ||
      rhs_needs_guard(from.rhs, place_at(0, 0), STAGE_N, STAGE_K))
    multiply_steps(self, sums, from, true);
  else
    multiply_steps(self, sums, from, false);
#else
  multiply_steps(self, sums, from, false);
#endif
}

// All of its sums are one piece.
#define PIECE_RUNS (UNIT_SUMS / SUM_RUN)

INLINE void tile_multiply_piece(const worker *self, tile_sums *sums, sum_run *runs, stage_pair from, uint piece) {
  tile_sums fresh;
  tile_begin(&fresh);
  tile_multiply_stages(self, &fresh, from);
  UNROLL_ON_GPU for (uint nth = 0; nth < PIECE_RUNS; nth++) runs[nth] = tile_run(&fresh, nth);
}
