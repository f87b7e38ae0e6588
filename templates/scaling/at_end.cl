// No scale changes along k, so the finished sums take them.
#define multiply_stages tile_multiply_stages

INLINE void scale_sums(const worker *self, job work, tile_sums *sums) {
  if (self->sizes->k == 0) return;
  lhs_stage lhs = {0};
  rhs_stage rhs = {0};
  UNROLL_ON_GPU for (uint nth = 0; nth < UNIT_SUMS / SUM_RUN; nth++) {
    const place run = block_place_of_run(self, nth);
    tile_set_run(sums, nth, tile_run(sums, nth) * lhs_run_scales(self, work.lhs, lhs, run, 0) *
                                rhs_run_scales(self, work.rhs, rhs, run, 0));
  }
}
