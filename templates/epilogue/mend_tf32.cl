// Rounding and splitting take the largest values to infinity, an infinity to NaN, and a NaN with
// few bits to infinity. All leave a sum that is not finite, and such a sum is made again in f32.
INLINE float plain_sum(const worker *self, job work, place at) {
  float sum = 0;
  NO_UNROLL for (uint k = 0; k < work.lhs.size.col && !isnan(sum); k++) {
    const place lhs = place_add(work.lhs.at, lhs_place(at.row, k));
    const place rhs = place_add(work.rhs.at, rhs_place(at.col, k));
    sum = MAY_FUSE(lhs_value_at(self, work.lhs.matrix, lhs), rhs_value_at(self, work.rhs.matrix, rhs),
              sum);
  }
  return sum;
}

// For the ith sum of the nth run.
INLINE bool needs_mending(const worker *self, job work, float sum, uint nth, uint i) {
  const place at = place_add(block_place_of_run(self, nth), place_at(0, i));
  return !isfinite(sum) && at.row < work.out.size.row && at.col < work.out.size.col;
}

// Mesa takes any product with a literal 0 for 0. No size is as large as 2^31.
INLINE float unknown_zero(const worker *self) { return as_float(self->sizes->k >> 31); }

INLINE void mend_sums(const worker *self, job work, tile_sums *sums) {
  const sum_run zero = unknown_zero(self);
  sum_run zero_if_finite = 0;
  UNROLL_ON_GPU for (uint nth = 0; nth < UNIT_SUMS / SUM_RUN; nth++)
    zero_if_finite = MAY_FUSE(tile_run(sums, nth), zero, zero_if_finite);
  uint count = isnan(dot(zero_if_finite, zero_if_finite)) ? UNIT_SUMS / SUM_RUN : 0;
#if LHS_USES_ENGINE || RHS_USES_ENGINE
  // Past m or n, a stage holds whatever was there before.
  if (count > 0) {
    bool any = false;
    UNROLL for (uint nth = 0; nth < UNIT_SUMS / SUM_RUN; nth++) {
      sum_run run = tile_run(sums, nth);
      UNROLL for (uint i = 0; i < SUM_RUN; i++)
        any |= needs_mending(self, work, PART(float, run, i), nth, i);
    }
    count *= any;
  }
#endif
  // One copy of the code serves all runs, which take turns in the first place. An index would
  // move them out of the registers.
  NO_UNROLL for (uint nth = 0; nth < count; nth++) {
    sum_run run = tile_run(sums, 0);
    UNROLL_ON_GPU for (uint i = 0; i < SUM_RUN; i++) {
      const place at = place_add(block_place_of_run(self, nth), place_at(0, i));
      if (needs_mending(self, work, PART(float, run, i), nth, i))
        PART(float, run, i) = plain_sum(self, work, at);
    }
    UNROLL_ON_GPU for (uint next = 1; next < UNIT_SUMS / SUM_RUN; next++)
      tile_set_run(sums, next - 1, tile_run(sums, next));
    tile_set_run(sums, UNIT_SUMS / SUM_RUN - 1, run);
  }
}
