// Specialized, in portable code: the loading planes run STAGES - 1 stages ahead of those that
// multiply, and both meet at one barrier a stage, outside their branches.
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  readers both = new_readers(self, work);
  ring_slot filling = *slot;
  const int count = stage_count(work);
  for (int turn = 0; turn < count + STAGES - 1; turn++) {
    cpu_barrier();
    if (self->plane >= PLANES) {
      lhs_transit lhs;
      rhs_transit rhs;
      if (turn < count) load_stages(self, &both, &lhs, &rhs, filling);
      COMMIT_COPIES();
      WAIT_FOR_COPIES(STAGES - 2);
      publish_stores();
      filling = next_slot(filling);
    } else if (turn >= STAGES - 1) {
      multiply_stages(self, sums, &both, *slot);
      tile_wait(sums, true);
    }
    if (turn >= STAGES - 1) *slot = next_slot(*slot);
    group_barrier();
  }
}
