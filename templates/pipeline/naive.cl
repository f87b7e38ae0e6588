// Naive: no stage and no barrier. Every tile reads global memory.
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  readers both = new_readers(self, work);
  while (both.depth > 0) multiply_stages(self, sums, &both, *slot);
}
