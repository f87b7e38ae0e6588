// The tile starts afresh at each group of k within which no scale changes, and ordinary
// multiply-adds take its sums on, a piece at a time.
INLINE void add_piece(const worker *self, tile_sums *sums, stage_pair from, uint piece, sum_run *lhs) {
  // These loads are under way during the multiplies.
  sum_run rhs[PIECE_RUNS], fresh[PIECE_RUNS];
  UNROLL_ON_GPU for (uint nth = 0; nth < PIECE_RUNS; nth++) {
    const uint run = piece * PIECE_RUNS + nth;
    rhs[nth] = rhs_run_scales(self, from.rhs_part, from.rhs, run, from.first_k);
#if RHS_SUMS_TAKE_ZERO_POINTS
    if (from.is_of_ones) rhs[nth] *= -rhs_run_zero_points(self, from.rhs_part, run, from.first_k);
#endif
#if SHARES_FRAGMENTS
    if (piece % TILES_N > 0) continue;  // and their scales
#endif
    lhs[nth] = lhs_run_scales(self, from.lhs_part, from.lhs, run, from.first_k);
#if LHS_SUMS_TAKE_ZERO_POINTS
    if (from.is_of_ones) lhs[nth] *= -lhs_run_zero_points(self, from.lhs_part, run, from.first_k);
#endif
  }
#if LHS_FRAGMENTS_TAKE_ZERO_POINTS
  UNROLL for (uint nth = 0; nth < 2; nth++)
    from.zero_points[nth] = lhs_run_zero_points(self, from.lhs_part, piece * PIECE_RUNS + nth, from.first_k);
#endif
  tile_multiply_piece(self, sums, fresh, from, piece);
  UNROLL_ON_GPU for (uint nth = 0; nth < PIECE_RUNS; nth++) {
    const uint run = piece * PIECE_RUNS + nth;
    tile_set_run(sums, run, MAY_FUSE(fresh[nth], lhs[nth] * rhs[nth], tile_run(sums, run)));
  }
  tile_wait(sums);
}

INLINE void add_group(const worker *self, tile_sums *sums, stage_pair from, bool is_of_ones) {
  sum_run lhs_scales[PIECE_RUNS];
  from.is_of_ones = is_of_ones;
  UNROLL for (uint piece = 0; piece < UNIT_SUMS / SUM_RUN / PIECE_RUNS; piece++)
    add_piece(self, sums, from, piece, lhs_scales);
}

INLINE void multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
  UNROLL_ON_GPU for (uint group = 0; group < STAGE_K / GROUP_K; group++) {
    from.first_k = group * GROUP_K;
    add_group(self, sums, from, false);
#if LHS_SUMS_TAKE_ZERO_POINTS || RHS_SUMS_TAKE_ZERO_POINTS
    // The zero points' share is the product of the other operand with codes that are all 1.
    add_group(self, sums, from, true);
#endif
  }
}
