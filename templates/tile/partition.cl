// What every tile is given: the stages to multiply, and its plane's partition of them.
#define TILES_M (PARTITION_M / TILE_M)
#define TILES_N (PARTITION_N / TILE_N)

typedef VECTOR(SUM, SUM_RUN) sum_run;
#if PARKS_IN_PAIRS

// A run as it waits in memory, or back. Stored in order, each sum would be kept in the same bank of
// NVIDIA's registers as its factor from Rhs, and every multiply would wait for the second read.
INLINE sum_run parked(sum_run run) { return run.yxwz; }
#else
#define parked(run) (run)
#endif

typedef struct {
  lhs_stage lhs;
  rhs_stage rhs;
#if TILE_MINDS_EDGES
  int rows, cols, depth;  // how much of the job is left
  window lhs_source, rhs_source;
#endif
#if SCALES_IN_GROUPS
  region lhs_part, rhs_part;  // from the stage on
  uint first_k;               // of the GROUP_K that are to be multiplied
  bool is_of_ones;            // in place of the codes that have zero points
#endif
#if LHS_FRAGMENTS_TAKE_ZERO_POINTS
  sum_run zero_points[2];  // of the lane's rows in the piece
#endif
#if LHS_LASTS_ROUND
  uint lhs_k;  // at which the stage starts in the blocks of Lhs
#endif
} stage_pair;

INLINE place partition_origin(const worker *self) {
#if BLOCK_PLANES < PLANES
  const uint nth = self->plane % BLOCK_PLANES / PARTITION_PLANES, across = STAGE_N / PARTITION_N;
#else
  const uint nth = self->plane / PARTITION_PLANES, across = STAGE_N / PARTITION_N;
#endif
  return place_at(nth / across * PARTITION_M, nth % across * PARTITION_N);
}

#if PARTITION_PLANES > 1
// Planes that share a partition each hold some rows of every tile.
INLINE place plane_origin(const worker *self) {
  return place_add(partition_origin(self), place_at(self->plane % PARTITION_PLANES * TILE_M / PARTITION_PLANES, 0));
}
#else
#define plane_origin partition_origin
#endif

INLINE uint partition_first_k(const worker *self) {
  return PARTITIONS_K > 1 ? self->plane / BLOCK_PLANES * PARTITION_K : 0;
}
