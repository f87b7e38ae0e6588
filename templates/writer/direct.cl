// Direct: each lane stores its own runs.
INLINE void store_patch(const worker *self, output patch, const OUT(line) *lines, uint nth_patch) {
  const output mine = move_output(patch, tile_lane_place(self));
  if (patch_is_whole(patch)) {
    UNROLL_ON_GPU for (uint nth = 0; nth < PATCH_RUNS; nth++)
      store_run(move_output(mine, tile_run_place(nth)), lines[nth], false);
  } else {
    UNROLL_ON_GPU for (uint nth = 0; nth < PATCH_RUNS; nth++)
      store_run(move_output(mine, tile_run_place(nth)), lines[nth], true);
  }
}

INLINE void writer_finish(void) {}
