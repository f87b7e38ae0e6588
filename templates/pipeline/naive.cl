// Naive: no stage and no barrier. Every tile reads global memory.
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  for (cursor at = start_of(self, work); at.depth > 0; advance(&at))
    multiply_stages(self, sums, stages_at(self, &at, *slot));
  tile_wait(sums);
}
