// Lanes that decode Lhs would wait for memory at each new sector of its scales, so they ask the
// last-level cache for all of a job's at its start. Two lanes share each of the plane's rows.
INLINE void prefetch_scales(const worker *self, region part) {
  enum { BYTES = sizeof(LHS_SCALE(bits)), SECTOR_K = 32 / BYTES * LHS_SCALE_COLS };
  NO_UNROLL for (uint k = self->lane / 16 * SECTOR_K; k < part.size.col; k += 2 * SECTOR_K) {
    const place mine = lhs_place(plane_origin(self).row + self->lane % 16, k);
    const place at = lhs_place_in_matrix(self, part, mine);
    prefetch_sector(self->lhs_scales + BYTES * lhs_block_index(self->sizes->lhs_scales, part.matrix, at));
  }
}
