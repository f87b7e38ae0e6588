// Scales that change within the depth of one instruction cannot wait for its sums. So each lane
// keeps the tile's layout, but multiplies for itself. That is slow, and only a pin leads here.
INLINE void multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
  const uint depth = min(self->sizes->k - from.lhs_part.at.col, (uint)STAGE_K);
  NO_UNROLL for (uint k = 0; k < depth; k++) {
    UNROLL_ON_GPU for (uint nth = 0; nth < UNIT_SUMS / SUM_RUN; nth++) {
      tile_set_run(sums, nth,
                   MAY_FUSE(lhs_run_values(self, from.lhs_part, from.lhs, nth, k),
                       rhs_run_values(self, from.rhs_part, from.rhs, nth, k), tile_run(sums, nth)));
    }
  }
}
