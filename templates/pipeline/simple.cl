// Simple: load, barrier, multiply, barrier.
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  readers both = new_readers(self, work);
  for (int left = stage_count(work); left > 0; left--) {
    lhs_transit lhs;
    rhs_transit rhs;
    cpu_barrier();
    load_stages(self, &both, &lhs, &rhs, *slot);
    COMMIT_COPIES();
    WAIT_FOR_COPIES(0);
    lhs_wait(self, &lhs, *slot, true);
    rhs_wait(self, &rhs, *slot, true);
    publish_stores();
    group_barrier();
    multiply_stages(self, sums, &both, *slot);
    tile_wait(sums, true);
    group_barrier();
    *slot = next_slot(*slot);
  }
}
