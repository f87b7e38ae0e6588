// Four planes multiply a 64 x TILE_N tile straight from the stages, and go on while that runs.
// Each plane holds 16 rows, laid out like a row of mma tiles.
#define TILE_SUMS (TILE_N / 2)

typedef struct {
  SUM tiles[TILES_M * TILES_N][TILE_SUMS];
#if SHARES_FRAGMENTS
  uint words[GROUP_K / TILE_K][LHS_WORDS];  // that the first of a row's pieces has fetched
#endif
} tile_sums;

// A shuffle shows the compiler that the whole plane agrees, which the tiles' addresses must.
INLINE void tile_prepare(worker *self) { self->plane = from_first_lane(self->plane); }

INLINE void tile_begin(tile_sums *sums) {
  UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++) {
    UNROLL for (uint nth = 0; nth < TILE_SUMS; nth++) sums->tiles[tile][nth] = 0;
#if !PROMOTES_SUMS
    pin_sums(sums->tiles[tile]);
#endif
  }
}

INLINE void tile_see_stores(void) {
#if !LHS_USES_ENGINE && !FETCHES_LHS || !RHS_USES_ENGINE
  fence_stores();
#endif
}

INLINE void multiply_tile(MATRIX_SUM *d, stage_pair from, place origin, uint tile, uint k,
                          uint2 parts, uint adds) {
  wgmma(d, lhs_descriptor(from.lhs, origin.row, lhs_place(tile / TILES_N * TILE_M, k), parts.x),
        rhs_descriptor(from.rhs, origin.col, rhs_place(tile % TILES_N * TILE_N, k), parts.y), adds);
}

#if PROMOTES_SUMS || SCALES_IN_GROUPS
// A piece is one tile. While the hardware works on it, other planes take their last one's sums on.
#define PIECE_RUNS (TILE_SUMS / 2)

INLINE void tile_multiply_piece(const worker *self, tile_sums *sums, sum_run *runs, stage_pair from, uint piece) {
  const place origin = partition_origin(self);
#if SCALES_IN_GROUPS
  const uint first = from.first_k, depth = GROUP_K;
#else
  const uint first = 0, depth = STAGE_K;
#endif
  MATRIX_SUM fresh[TILE_SUMS];
#if FETCHES_LHS && SHARES_FRAGMENTS
  UNROLL for (uint step = 0; step < depth / TILE_K && piece % TILES_N == 0; step++)
    fetch_fragment(self, sums->words[step], from, lhs_place(piece / TILES_N * TILE_M, first + step * TILE_K));
  WGMMA_DO("fence.sync.aligned");
  UNROLL for (uint step = 0; step < depth / TILE_K; step++) {
    const place at = rhs_place(piece % TILES_N * TILE_N, first + step * TILE_K);
    wgmma_of_words(fresh, sums->words[step], rhs_descriptor(from.rhs, origin.col, at, 0), step > 0);
  }
  WGMMA_DO("commit_group.sync.aligned");
#elif FETCHES_LHS
  multiply_fetched(self, &fresh, from, piece, 1, first, depth, false);
#else
  WGMMA_DO("fence.sync.aligned");
#if SPLITS_TO_TF32
  // The small products go first, while the sums are small too.
  UNROLL for (uint k = 0; k < STAGE_K; k += TILE_K) {
    multiply_tile(fresh, from, origin, piece, k, (uint2)(1, 0), k > 0);
    multiply_tile(fresh, from, origin, piece, k, (uint2)(0, 1), 1);
  }
#endif
  UNROLL for (uint k = 0; k < depth; k += TILE_K)
    multiply_tile(fresh, from, origin, piece, first + k, (uint2)(0, 0), SPLITS_TO_TF32 || k > 0);
  WGMMA_DO("commit_group.sync.aligned");
#endif
  WGMMA_DO("wait_group.sync.aligned 0");
  pin_sums(fresh);
  UNROLL for (uint nth = 0; nth < PIECE_RUNS; nth++)
    runs[nth] = (sum_run)((SUM)fresh[2 * nth], (SUM)fresh[2 * nth + 1]);
}

// So that no second piece starts while the first still takes up registers.
INLINE void tile_wait(tile_sums *sums) {
  UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++)
    UNROLL for (uint nth = 0; nth < TILE_SUMS; nth++) pin_float(&sums->tiles[tile][nth]);
}

// The hardware sums in fewer bits than f32, or rounds them coarsely, so it starts afresh at each
// stage, and ordinary additions take the result on.
INLINE void tile_multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
  UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++) {
    sum_run runs[PIECE_RUNS];
    tile_multiply_piece(self, sums, runs, from, tile);
    UNROLL for (uint nth = 0; nth < TILE_SUMS; nth++)
      sums->tiles[tile][nth] += nth % 2 ? runs[nth / 2].y : runs[nth / 2].x;
    tile_wait(sums);
  }
}
#else
INLINE void tile_multiply_stages(const worker *self, tile_sums *sums, stage_pair from) {
#if FETCHES_LHS
  multiply_fetched(self, sums->tiles, from, 0, TILES_M, 0, STAGE_K, true);
#else
  const place origin = partition_origin(self);
  WGMMA_DO("fence.sync.aligned");
  UNROLL for (uint k = 0; k < STAGE_K; k += TILE_K)
    UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++)
      multiply_tile(sums->tiles[tile], from, origin, tile, k, (uint2)(0, 0), 1);
  WGMMA_DO("commit_group.sync.aligned");
#endif
}

INLINE void tile_wait_for_earlier(void) { WGMMA_DO("wait_group.sync.aligned 1"); }

INLINE void tile_wait(tile_sums *sums) {
  WGMMA_DO("wait_group.sync.aligned 0");
  UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++) pin_sums(sums->tiles[tile]);
}
#endif

INLINE void tile_finish(const worker *self, tile_sums *sums) {}

INLINE place tile_lane_place(const worker *self) {
  return place_at(self->lane / 4, self->lane % 4 * 2);
}

INLINE place tile_run_place(uint nth) { return place_at(nth % 2 * 8, nth / 2 * 8); }

INLINE sum_run tile_run(const tile_sums *sums, uint nth) {
  const SUM *pair = sums->tiles[2 * nth / TILE_SUMS] + 2 * nth % TILE_SUMS;
  return (sum_run)(pair[0], pair[1]);
}

INLINE void tile_set_run(tile_sums *sums, uint nth, sum_run run) {
  SUM *pair = sums->tiles[2 * nth / TILE_SUMS] + 2 * nth % TILE_SUMS;
  pair[0] = run.x;
  pair[1] = run.y;
}
