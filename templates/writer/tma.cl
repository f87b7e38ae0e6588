// TMA: the copy engine takes each patch from local memory, while the plane goes on.
INLINE void writer_prepare(const worker *self) {
  build_tensor_map(self, OUT_BOX, self->out, self->sizes->out, place_at(self->sizes->m, self->sizes->n));
}

INLINE void copy_cut_patch(const worker *self, output patch, local uchar *scratch) {
#if IS_GROUPED
  if (patch.rows_left <= 0 || patch.cols_left <= 0) return;
#endif
  NO_UNROLL for (uint nth = self->lane; nth < PATCH_M * PATCH_N; nth += PLANE_DIM) {
    const place at = place_in_slice(nth / PATCH_LENGTH, nth % PATCH_LENGTH, OUT_COL_MAJOR);
    const output to = move_output(patch, at);
    if (to.rows_left > 0 && to.cols_left > 0) *to.out = *patch_address(scratch, at);
  }
}

INLINE void store_patch(const worker *self, output patch, const OUT(line) *lines, uint nth_patch) {
  local uchar *scratch = self->memory + WRITER_AT +
                         (self->plane * PATCH_BUFFERS + nth_patch % PATCH_BUFFERS) * PATCH_BYTES;
  AWAIT_STORE_GROUPS(PATCH_BUFFERS - 1);
  plane_barrier();
  gather_patch(self, scratch, lines);
  fence_stores();
  plane_barrier();
  // The engine stores whole 16-byte pieces even at an edge, so lanes copy a patch that ends in less.
  const uint length = OUT_COL_MAJOR ? patch.rows_left : patch.cols_left;
#if IS_INDEXED
  patch.matrix = out_matrix(self, patch.matrix);
#endif
  const uint4 corner = box_corner(OUT_BOX, self->sizes->out, patch.matrix, patch.at);
#if IS_GROUPED
  // Nor does it know where a group ends.
  if ((GROUPS_ARE_COLUMNS ? patch.cols_left < PATCH_N : patch.rows_left < PATCH_M) ||
      (length < PATCH_LENGTH && length * sizeof(OUT(bits)) % 16 != 0))
#else
  if (length < PATCH_LENGTH && length * sizeof(OUT(bits)) % 16 != 0)
#endif
    copy_cut_patch(self, patch, scratch);
  else if (self->lane == 0 && patch.rows_left > 0 && patch.cols_left > 0)
    store_box(self, OUT_BOX, corner, shared_address(scratch));
  end_store_group();
}

// Local memory must outlive the engine's reads; the end of the kernel waits for its writes.
INLINE void writer_finish(void) { AWAIT_STORE_GROUPS(0); }
