// The tile starts afresh at each group of k within which no scale changes, and ordinary
// multiply-adds take its sums on.
INLINE void add_group(const worker *self, tile_sums *sums, stage_pair from, bool is_of_ones) {
  // These loads are under way during the multiplies.
  sum_run lhs[UNIT_SUMS / SUM_RUN], rhs[UNIT_SUMS / SUM_RUN];
  UNROLL_ON_GPU for (uint nth = 0; nth < UNIT_SUMS / SUM_RUN; nth++) {
    const place run = block_place_of_run(self, nth);
    lhs[nth] = lhs_run_scales(self, from.lhs_part, from.lhs, run, from.first_k);
    rhs[nth] = rhs_run_scales(self, from.rhs_part, from.rhs, run, from.first_k);
#if LHS_SUMS_TAKE_ZERO_POINTS
    if (is_of_ones) lhs[nth] *= -lhs_run_zero_points(self, from.lhs_part, run, from.first_k);
#elif RHS_SUMS_TAKE_ZERO_POINTS
    if (is_of_ones) rhs[nth] *= -rhs_run_zero_points(self, from.rhs_part, run, from.first_k);
#endif
  }
  tile_sums fresh;
  from.is_of_ones = is_of_ones;
  tile_begin(&fresh);
  tile_multiply_stages(self, &fresh, from);
  tile_wait(&fresh);
  UNROLL_ON_GPU for (uint nth = 0; nth < UNIT_SUMS / SUM_RUN; nth++)
    tile_set_run(sums, nth, fma(tile_run(&fresh, nth) * lhs[nth], rhs[nth], tile_run(sums, nth)));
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

INLINE void scale_sums(const worker *self, job work, tile_sums *sums) {}
