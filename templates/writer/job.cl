// Writes a plane's sums patch by patch. A patch is PATCH_RUNS runs of each lane, in a row of tiles.
#define PATCHES_N (PARTITION_N / PATCH_N)
#if TILE_MINDS_EDGES
#define UNROLL_PATCHES NO_UNROLL
#else
#define UNROLL_PATCHES UNROLL_ON_GPU
#endif

INLINE void finish_patch(const worker *self, output patch, const tile_sums *sums, uint nth_patch,
                         OUT(line) *lines, bool reads_c, bool guarded) {
  const output mine = move_output(patch, tile_lane_place(self));
  UNROLL_ON_GPU for (uint nth = 0; nth < PATCH_RUNS; nth++)
    lines[nth] = finish_run(self, move_output(mine, tile_run_place(nth)),
                            tile_run(sums, nth_patch * PATCH_RUNS + nth), reads_c, guarded);
}

// All of C is read before any result is stored, so that the reads overlap.
INLINE void write_patch(const worker *self, output patch, const tile_sums *sums, uint nth_patch) {
  const bool is_whole = patch_is_whole(patch);
  const bool reads_c = self->beta != 0;
  OUT(line) lines[PATCH_RUNS];
  if (!reads_c && (is_whole || !(HAS_BIAS || HAS_EPILOGUE_SOURCE)))
    finish_patch(self, patch, sums, nth_patch, lines, false, false);
  else if (is_whole)
    finish_patch(self, patch, sums, nth_patch, lines, true, false);
  else
    finish_patch(self, patch, sums, nth_patch, lines, reads_c, true);
  store_patch(self, patch, lines, nth_patch);
}

// The sums of one part of k wait in the workspace, as a row-major block, for `reduce`.
INLINE void write_partial_patch(const worker *self, job work, place at, const tile_sums *sums,
                                uint nth_patch) {
  const place mine = place_add(at, tile_lane_place(self));
  global SUM *to = (global SUM *)(self->workspace + (ulong)work.partial * PARTIAL_BYTES) +
                   mine.row * STAGE_N + mine.col;
  UNROLL_ON_GPU for (uint nth = 0; nth < PATCH_RUNS; nth++) {
    const place run = tile_run_place(nth);
    if ((int)(mine.row + run.row) < work.rows && (int)(mine.col + run.col) < work.cols)
      *(global sum_run *)(to + run.row * STAGE_N + run.col) =
          tile_run(sums, nth_patch * PATCH_RUNS + nth);
  }
}

INLINE void write_patches(const worker *self, job work, const tile_sums *sums, bool is_partial) {
  const place origin =
      place_add(partition_origin(self), place_at(self->plane % PARTITION_PLANES * PATCH_M, 0));
  const output mine = move_output(new_output(self, work), origin);
  const int rows =
      TILE_MINDS_EDGES && !OUT_IS_STAGED ? min(mine.rows_left, PARTITION_M) : PARTITION_M;
  const int cols =
      TILE_MINDS_EDGES && !OUT_IS_STAGED ? min(mine.cols_left, PARTITION_N) : PARTITION_N;
  UNROLL_PATCHES for (int i = 0; i * TILE_M < rows; i++) {
    UNROLL_PATCHES for (int j = 0; j * PATCH_N < cols; j++) {
      const place at = place_at(i * TILE_M, j * PATCH_N);
      if (is_partial)
        write_partial_patch(self, work, place_add(origin, at), sums, i * PATCHES_N + j);
      else
        write_patch(self, move_output(mine, at), sums, i * PATCHES_N + j);
    }
  }
}

INLINE void write_job(const worker *self, job work, tile_sums *sums) {
  tile_finish(self, sums);
  if (!tile_owns_sums(self)) return;
  if (SPLITS_K && work.partial >= 0)
    write_patches(self, work, sums, true);
  else
    write_patches(self, work, sums, false);
}
