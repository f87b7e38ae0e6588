// The lanes load a few steps of Lhs, while wgmma multiplies those before.
INLINE void multiply_fetched(const worker *self, MATRIX_SUM (*d)[TILE_N / 2], stage_pair from,
                             uint top, uint tiles, uint first_k, uint depth, bool adds) {
  const place origin = partition_origin(self);
  UNROLL for (uint k = 0; k < depth; k += FETCHED_STEPS * TILE_K) {
    uint words[FETCHED_STEPS * TILES_M][LHS_WORDS];
    UNROLL for (uint nth = 0; nth < FETCHED_STEPS * tiles; nth++) {
      const place at = lhs_place((top + nth % tiles) * TILE_M, first_k + k + nth / tiles * TILE_K);
      fetch_fragment(self, words[nth], from, at);
    }
    WGMMA_DO_IN_STAGE("fence.sync.aligned");
    UNROLL for (uint nth = 0; nth < FETCHED_STEPS * tiles; nth++) {
      const place at = rhs_place(0, first_k + k + nth / tiles * TILE_K);
      wgmma_of_words(d[nth % tiles], words[nth], rhs_descriptor(from.rhs, origin.col, at, 0),
                     adds || k > 0 || nth >= tiles);
    }
    WGMMA_DO_IN_STAGE("commit_group.sync.aligned");
    WGMMA_DO_IN_STAGE("wait_group.sync.aligned 1");
  }
}
