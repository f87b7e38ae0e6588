// Hopper's wgmma: four planes multiply a 64 x TILE_N tile straight from the stages, and go on
// while it runs. Each plane holds 16 rows, laid out like a row of mma tiles.
#define TILE_SUMS (TILE_N / 2)
#define WGMMA_SUMS JOIN(WGMMA_SUMS_, TILE_N)
#if SUM_IS_INTEGER
#define WGMMA_OPTIONS ""
#elif LHS_STAGE_BYTES == 2
#define WGMMA_OPTIONS ", 1, 1, " STRING(LHS_STAGE_COL_MAJOR) ", 1 - " STRING(RHS_STAGE_COL_MAJOR)
#else
#define WGMMA_OPTIONS ", 1, 1"
#endif

typedef stages tile_fragments;

typedef struct {
  SUM tiles[TILES_M * TILES_N][TILE_SUMS];
} tile_sums;

INLINE place tile_lane_place(const worker *self) {
  return place_at(self->lane / 4, self->lane % 4 * 2);
}

INLINE place tile_run_place(uint nth) { return place_at(nth % 2 * 8, nth / 2 * 8); }

// Keeps the compiler from moving a use of the sums across the statement before.
INLINE void pin_sums(SUM *d) { __asm__ volatile("" : WGMMA_SUMS(d) :: "memory"); }

INLINE void tile_begin(tile_sums *sums) {
  UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++) {
    UNROLL for (uint nth = 0; nth < TILE_SUMS; nth++) sums->tiles[tile][nth] = 0;
    pin_sums(sums->tiles[tile]);
  }
}

INLINE void tile_load(const worker *self, tile_fragments *fragments, stages from, uint step) {
  *fragments = from;
}

INLINE void wgmma(SUM *d, stages from, place origin, uint tile, uint k, uint2 parts, uint adds) {
  ulong lhs = lhs_descriptor(from.lhs, origin.row, lhs_place(tile / TILES_N * TILE_M, k), parts.x);
  ulong rhs = rhs_descriptor(from.rhs, origin.col, rhs_place(tile % TILES_N * TILE_N, k), parts.y);
  // The inputs pose as outputs so that they come first, and have the same numbers at every width.
  __asm__ volatile(SM90A "{ .reg .pred p; setp.ne.b32 p, %2, 0; wgmma.mma_async.sync.aligned.m64n"
                   STRING(TILE_N) "k" STRING(TILE_K) "." PTX_SUM "." PTX_LHS "." PTX_RHS
                   " {" JOIN(WGMMA_NAMES_, TILE_N) "}, %0, %1, p" WGMMA_OPTIONS "; }\n"
                   : "+l"(lhs), "+l"(rhs), "+r"(adds), WGMMA_SUMS(d));
}

#define WGMMA_DO(instruction) __asm__ volatile(SM90A "wgmma." instruction ";\n" ::: "memory")

#if PROMOTES_SUMS
// The hardware sums in fewer bits than f32, or rounds them coarsely, so it starts afresh at each
// stage, and ordinary additions take the result on.
INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments) {
  const place origin = partition_origin(self);
  UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++) {
    SUM fresh[TILE_SUMS];
    WGMMA_DO("fence.sync.aligned");
    // The small products go first, while the sums are small too.
    UNROLL for (uint k = 0; k < (SPLITS_TO_TF32 ? STAGE_K : 0); k += TILE_K) {
      wgmma(fresh, *fragments, origin, tile, k, (uint2)(1, 0), k > 0);
      wgmma(fresh, *fragments, origin, tile, k, (uint2)(0, 1), 1);
    }
    UNROLL for (uint k = 0; k < STAGE_K; k += TILE_K)
      wgmma(fresh, *fragments, origin, tile, k, (uint2)(0, 0), SPLITS_TO_TF32 || k > 0);
    WGMMA_DO("commit_group.sync.aligned");
    WGMMA_DO("wait_group.sync.aligned 0");
    pin_sums(fresh);
    UNROLL for (uint nth = 0; nth < TILE_SUMS; nth++) sums->tiles[tile][nth] += fresh[nth];
    pin_sums(sums->tiles[tile]);
  }
}

INLINE void tile_wait(tile_sums *sums, bool for_all) {}
#else
INLINE void tile_multiply(const worker *self, tile_sums *sums, tile_fragments *fragments) {
  const place origin = partition_origin(self);
  WGMMA_DO("fence.sync.aligned");
  UNROLL for (uint k = 0; k < STAGE_K; k += TILE_K)
    UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++)
      wgmma(sums->tiles[tile], *fragments, origin, tile, k, (uint2)(0, 0), 1);
  WGMMA_DO("commit_group.sync.aligned");
}

// Waits for all the multiplies, or for all but the last.
INLINE void tile_wait(tile_sums *sums, bool for_all) {
  if (!for_all) {
    WGMMA_DO("wait_group.sync.aligned 1");
    return;
  }
  WGMMA_DO("wait_group.sync.aligned 0");
  UNROLL for (uint tile = 0; tile < TILES_M * TILES_N; tile++) pin_sums(sums->tiles[tile]);
}
#endif

INLINE void tile_finish(const worker *self, tile_sums *sums) {}
INLINE bool tile_owns_sums(const worker *self) { return true; }

INLINE sum_run tile_run(const tile_sums *sums, uint nth) {
  const SUM *pair = sums->tiles[2 * nth / TILE_SUMS] + 2 * nth % TILE_SUMS;
  return (sum_run)(pair[0], pair[1]);
}
