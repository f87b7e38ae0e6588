// TMA: the copy engine takes each patch from local memory, while the plane goes on.
INLINE void writer_prepare(const worker *self) {
  if (self->plane != PLANES - 1) return;
  const tensor_shape shape = {sizeof(OUT(bits)), 1, PATCH_LENGTH, PATCH_SLICES, PATCH_SWIZZLE, false};
  build_tensor_map(self, OUT_MAP, self->out, self->sizes->out,
                   place_at(self->sizes->m, self->sizes->n), OUT_COL_MAJOR, shape);
}

INLINE void copy_cut_patch(const worker *self, output patch, local uchar *scratch) {
  NO_UNROLL for (uint nth = self->lane; nth < PATCH_M * PATCH_N; nth += PLANE_DIM) {
    const place at = place_in_slice(nth / PATCH_LENGTH, nth % PATCH_LENGTH, OUT_COL_MAJOR);
    const output to = move_output(patch, at);
    if (to.rows_left > 0 && to.cols_left > 0) *to.out = *patch_address(scratch, at);
  }
}

INLINE void store_patch(const worker *self, output patch, const OUT(line) *lines, uint nth_patch) {
  local uchar *scratch = self->memory + WRITER_AT +
                         (self->plane * PATCH_BUFFERS + nth_patch % PATCH_BUFFERS) * PATCH_BYTES;
  __asm__ volatile("cp.async.bulk.wait_group.read %0;" :: "n"(PATCH_BUFFERS - 1) : "memory");
  plane_barrier();
  gather_patch(self, scratch, lines);
  __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
  plane_barrier();
  // The engine stores whole 16-byte pieces even at an edge, so lanes copy a patch that ends in
  // less.
  const uint length = OUT_COL_MAJOR ? patch.rows_left : patch.cols_left;
  const uint2 batch = tensor_batch(self->sizes->out, patch.batch);
  if (length < PATCH_LENGTH && length * sizeof(OUT(bits)) % 16 != 0)
    copy_cut_patch(self, patch, scratch);
  else if (self->lane == 0)
    __asm__ volatile(
        "cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];" ::"l"(
            tensor_map(self, OUT_MAP)),
        "r"(along_of(patch.at, OUT_COL_MAJOR)), "r"(slice_of(patch.at, OUT_COL_MAJOR)),
        "r"(batch.y), "r"(batch.x), "r"(shared_address(scratch))
        : "memory");
  __asm__ volatile("cp.async.bulk.commit_group;" ::: "memory");
}

// Local memory must outlive the engine's reads; the end of the kernel waits for its writes.
INLINE void writer_finish(void) {
  __asm__ volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}
