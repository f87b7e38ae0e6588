// Staged: a patch passes through local memory, so that neighbouring lanes store neighbouring lines.
INLINE void copy_patch(const worker *self, output patch, local uchar *scratch, bool guarded) {
  typedef VECTOR(OUT_STORAGE, PATCH_LINE) line;
  enum { SLICE_LINES = PATCH_LENGTH / PATCH_LINE, LINES = PATCH_SLICES * SLICE_LINES };
  UNROLL_ON_GPU for (uint first = 0; first < LINES; first += PLANE_DIM) {
    const uint nth = first + self->lane;
    const place at =
        place_in_slice(nth / SLICE_LINES, nth % SLICE_LINES * PATCH_LINE, OUT_COL_MAJOR);
    const output to = move_output(patch, at);
    const int length = OUT_COL_MAJOR ? to.rows_left : to.cols_left;
    if (LINES % PLANE_DIM != 0 && nth >= LINES) continue;
    if (guarded && (to.rows_left <= 0 || to.cols_left <= 0)) continue;
    if (!guarded || length >= PATCH_LINE)
      *(global line *)to.out = *(local line *)patch_address(scratch, at);
    else
      for (int i = 0; i < length; i++) to.out[i] = patch_address(scratch, at)[i];
  }
}

INLINE void store_patch(const worker *self, output patch, const OUT(line) *lines, uint nth_patch) {
  local uchar *scratch = self->memory + WRITER_AT + self->plane * PATCH_BYTES;
  gather_patch(self, scratch, lines);
  // In place, a lane overwrites elements of C that other lanes have read.
  plane_global_barrier();
  if (patch_is_whole(patch))
    copy_patch(self, patch, scratch, false);
  else
    copy_patch(self, patch, scratch, true);
  plane_barrier();
}

INLINE void writer_finish(void) {}
