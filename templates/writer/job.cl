// Writes a plane's sums patch by patch. A patch is PATCH_RUNS runs of each lane, in a row of tiles.
#if WRITER_MINDS_EDGES
INLINE void write_run(const worker *self, output patch, const tile_sums *sums, uint nth,
                      bool reads_c, bool guarded) {
  const output run = move_output(patch, tile_run_place(nth));
#if FINISHES_LATE
  prefetch_line((input)move_output(run, place_at(PATCH_M, 0)).out);  // for the next row of tiles
#endif
  store_run(run, finish_run(self, run, tile_run(sums, nth), reads_c, guarded), guarded);
}

INLINE void write_patch(const worker *self, output patch, const tile_sums *sums, uint nth_patch,
                        uint turn, bool reads_c) {
#if !HAS_ACTIVATION && !HAS_EPILOGUE_SOURCE && !OUT_COL_MAJOR
  if (patch_is_whole(patch) && !reads_c) {
    UNROLL for (uint i = 0; i < PATCH_RUNS; i++) write_run(self, patch, sums, i, false, false);
    return;
  }
#endif
  NO_UNROLL for (int row = 0; row < min(patch.rows_left, PATCH_M); row++)
    NO_UNROLL for (int col = 0; col < min(patch.cols_left, PATCH_N); col += SUM_RUN)
      write_run(self, patch, sums, (uint)(row * PATCH_N + col) / SUM_RUN, reads_c, true);
}

#else
INLINE void finish_patch(const worker *self, output patch, const tile_sums *sums, uint nth_patch,
                         OUT(line) *lines, bool reads_c, bool guarded) {
  const output mine = move_output(patch, tile_lane_place(self));
  UNROLL_ON_GPU for (uint nth = 0; nth < PATCH_RUNS; nth++)
    lines[nth] = finish_run(self, move_output(mine, tile_run_place(nth)),
                            tile_run(sums, nth_patch * PATCH_RUNS + nth), reads_c, guarded);
}

// The sums' nth patch is the plane's `turn`th to be stored. All of C is read before any result is
// stored, so that the reads overlap.
INLINE void write_patch(const worker *self, output patch, const tile_sums *sums, uint nth_patch,
                        uint turn, bool reads_c) {
  OUT(line) lines[PATCH_RUNS];
#if HAS_BIAS || HAS_EPILOGUE_SOURCE
  if (!reads_c && patch_is_whole(patch))
#else
  if (!reads_c)
#endif
    finish_patch(self, patch, sums, nth_patch, lines, false, false);
#if !ALWAYS_GUARDS_C
  else if (patch_is_whole(patch))
    finish_patch(self, patch, sums, nth_patch, lines, true, false);
#endif
  else
    finish_patch(self, patch, sums, nth_patch, lines, reads_c, true);
  store_patch(self, patch, lines, turn);
}

#endif
#if SPLITS_K
// Sums that are not final go to the workspace as they are.
INLINE void write_partial_patch(const worker *self, job work, place at, const tile_sums *sums,
                                uint nth_patch) {
  const place mine = place_add(at, tile_lane_place(self));
  global SUM *to = partial_sums(self, work.partial, mine);
  UNROLL_ON_GPU for (uint nth = 0; nth < PATCH_RUNS; nth++) {
    const place run = tile_run_place(nth);
    if ((int)(mine.row + run.row) < (int)work.out.size.row &&
        (int)(mine.col + run.col) < (int)work.out.size.col)
      *(global sum_run *)(to + partial_offset(run)) = parked(tile_run(sums, nth_patch * PATCH_RUNS + nth));
  }
}

#endif
#if ROLLS_PATCHES
// Patches take turns in the first place, since an index would move the sums out of the registers.
INLINE void write_patches_in_turn(const worker *self, output mine, tile_sums *sums) {
  enum { ACROSS = PARTITION_N / PATCH_N };
  NO_UNROLL for (uint nth = 0; nth < TILES_M * ACROSS; nth++) {
    write_patch(self, move_output(mine, place_at(nth / ACROSS * TILE_M, nth % ACROSS * PATCH_N)),
                sums, 0, nth, self->beta != 0);
    UNROLL_ON_GPU for (uint next = 1; next < TILES_M * ACROSS; next++) {
      if (next != nth + 1) continue;
      UNROLL_ON_GPU for (uint run = 0; run < PATCH_RUNS; run++)
        tile_set_run(sums, run, tile_run(sums, next * PATCH_RUNS + run));
    }
  }
}

#endif
INLINE void write_patches(const worker *self, job work, tile_sums *sums, bool is_partial,
                          bool reads_c) {
  const place origin = plane_origin(self);
  output mine = move_output(open_output(self, work.out), origin);
  await_array(self, &mine, origin);
#if ROLLS_PATCHES
#if UNROLLS_WHOLE_BLOCKS
  // A built-in activation is short enough for the usual case to have code of its own.
  const bool is_usual = !reads_c && work.out.size.row == STAGE_M && work.out.size.col == STAGE_N;
#else
  const bool is_usual = false;
#endif
  if (!is_partial && !is_usual) {
    write_patches_in_turn(self, mine, sums);
    return;
  }
  reads_c = false;
#endif
#if WRITER_MINDS_EDGES
  const int rows = min(mine.rows_left, PARTITION_M), cols = min(mine.cols_left, PARTITION_N);
#else
  const int rows = PARTITION_M, cols = PARTITION_N;
#endif
  UNROLL_PATCHES for (int i = 0; i * TILE_M < rows; i++) {
    UNROLL_PATCHES for (int j = 0; j * PATCH_N < cols; j++) {
      const place at = place_at(i * TILE_M, j * PATCH_N);
#if TILE_MINDS_EDGES
      const uint nth = 0;
      tile_finish_at(sums, place_add(origin, at));
#else
      const uint nth = i * (PARTITION_N / PATCH_N) + j;
#endif
#if SPLITS_K
      if (is_partial)
        write_partial_patch(self, work, place_add(origin, at), sums, nth);
      else
        write_patch(self, move_output(mine, at), sums, nth, nth, reads_c);
#else
      write_patch(self, move_output(mine, at), sums, nth, nth, reads_c);
#endif
    }
  }
}

#if HAS_BIAS && TOUCHES_BIAS
// A load brings a sector of it into the nearest cache for each lane. A prefetch does not.
INLINE uint touch_bias(const worker *self, job work) {
  const uint last = along_of(work.out.size, !BIAS_PER_COL) - 1;
  const uint nth = min(self->lane * 32 / (uint)sizeof(BIAS(bits)), last);
  return *(input)(open_output(self, work.out).bias + nth);
}

INLINE void await_bias(uint touched) { keep_load(touched); }

#endif
INLINE void write_job(const worker *self, job work, tile_sums *sums) {
  tile_finish(self, sums);
#if PARTITIONS_K > 1
  add_partitions(self, &work, sums);
#endif
#if ROUNDS_TO_TF32 || SPLITS_TO_TF32
  mend_sums(self, work, sums);
#endif
#if WRITING_LANES < PLANE_DIM
  if (self->lane >= WRITING_LANES) return;
#endif
#if MENDS_INTEGERS
  region doubtful = work.out;
#if SPLITS_K
  if (work.partial >= 0) doubtful.size.row = 0;  // the second launch sees to it
#endif
  doubtful.size.row = sums_are_sound(self, doubtful) ? 0 : doubtful.size.row;
  work.out.size.row -= doubtful.size.row;
#endif
#if SPLITS_K && SEPARATES_BETA
  // This code runs once, so fetching it takes most of its time unless it has few jumps.
  if (work.partial >= 0) write_patches(self, work, sums, true, false);
  else if (self->beta == 0) write_patches(self, work, sums, false, false);
  else write_patches(self, work, sums, false, true);
#elif SPLITS_K
  if (work.partial >= 0) write_patches(self, work, sums, true, false);
  else write_patches(self, work, sums, false, self->beta != 0);
#else
  write_patches(self, work, sums, false, self->beta != 0);
#endif
#if MENDS_INTEGERS
  write_plainly(self, doubtful, self->plane % BLOCK_PLANES * WRITING_LANES + self->lane,
                BLOCK_PLANES * WRITING_LANES);
#endif
}
