// Simple: load a stage, then multiply it.
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  for (cursor at = start_of(self, work); at.depth > 0; advance(&at)) {
    lhs_transit lhs;
    rhs_transit rhs;
    cpu_barrier();
    load_stages(self, &at, &lhs, &rhs, *slot);
    sync_publish(self, *slot);
    sync_wait(self, &lhs, &rhs, *slot, true);
    multiply_stages(self, sums, stages_at(self, &at, *slot));
    tile_wait(sums);
    sync_release(self, *slot);
#if USES_GATES
    *slot = next_slot(*slot);
#endif
  }
}
