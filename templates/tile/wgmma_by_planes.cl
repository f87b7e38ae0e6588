// With few columns each plane runs mma.sync, on the same fragments and sums. wgmma would keep the
// lanes from decoding for as long as it reads their registers, and wait for the other planes.
INLINE void multiply_fetched(const worker *self, MATRIX_SUM (*d)[TILE_N / 2], stage_pair from,
                             uint top, uint tiles, uint first_k, uint depth, bool adds) {
  const place origin = partition_origin(self);
  const place slice = rhs_place(origin.col + self->lane % 8, self->lane / 8 * 8);
  UNROLL for (uint nth = 0; nth < tiles * TILE_N / 2 && !adds; nth++) d[nth % tiles][nth / tiles] = 0;
  UNROLL for (uint k = first_k; k < first_k + depth; k += 2 * TILE_K) {
    uint lhs[2 * TILES_M][LHS_WORDS];
    UNROLL for (uint nth = 0; nth < 2 * tiles; nth++) {
      const place at = lhs_place((top + nth / 2) * TILE_M, k + nth % 2 * TILE_K);
      fetch_fragment(self, lhs[nth], from, at);
    }
    UNROLL for (uint col = 0; col < TILE_N; col += 8) {
      uint rhs[4];
      LOAD_QUARTERS("", rhs, shared_address(rhs_address(from.rhs, slice, rhs_place(col, k))));
      UNROLL for (uint nth = 0; nth < 2 * tiles; nth++)
        multiply_eight_columns(d[nth / 2] + col / 2, lhs[nth], rhs + nth % 2 * 2);
    }
  }
}
