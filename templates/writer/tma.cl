// TMA: the copy engine takes each patch from local memory, while the plane goes on.
INLINE void writer_prepare(const worker *self) {
  if (self->plane != PLANES - 1) return;
  const tensor_shape shape = {sizeof(OUT(bits)), PATCH_LENGTH, PATCH_SLICES, PATCH_SWIZZLE, false};
  build_tensor_map(self, OUT_MAP, self->out, self->sizes->out, place_at(self->sizes->m, self->sizes->n),
                   OUT_COL_MAJOR, shape);
}

INLINE void store_patch(const worker *self, output patch, const OUT(line) *lines, uint nth_patch) {
  local uchar *scratch = self->memory + WRITER_AT +
                         (self->plane * PATCH_BUFFERS + nth_patch % PATCH_BUFFERS) * PATCH_BYTES;
  __asm__ volatile("cp.async.bulk.wait_group.read %0;" :: "n"(PATCH_BUFFERS - 1) : "memory");
  plane_barrier();
  gather_patch(self, scratch, lines);
  __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
  plane_barrier();
  if (self->lane != 0) return;
  const uint2 batch = tensor_batch(self->sizes->out, patch.batch);
  __asm__ volatile("cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];"
                   " cp.async.bulk.commit_group;"
                   :: "l"(tensor_map(self, OUT_MAP)), "r"(along_of(patch.at, OUT_COL_MAJOR)),
                      "r"(slice_of(patch.at, OUT_COL_MAJOR)), "r"(batch.y), "r"(batch.x),
                      "r"(shared_address(scratch)) : "memory");
}

INLINE void writer_finish(void) { __asm__ volatile("cp.async.bulk.wait_group 0;" ::: "memory"); }
