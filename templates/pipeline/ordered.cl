// Ordered: two buffers for Rhs, one for Lhs. A plane reads only the Lhs tiles that it loaded, so it
// may overwrite them as soon as its own lanes are done, without waiting for the other planes.
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  cursor loading = start_of(self, work), multiplying = start_of(self, work);
  lhs_transit lhs;
  rhs_transit rhs;
  int left = stages_left(&loading);
  if (left > 0) load_stages(self, &loading, &lhs, &rhs, *slot);
  for (; left > 0; left--) {
    const ring_slot next = next_slot(*slot);
    advance(&loading);
    sync_publish(self, *slot);
    sync_wait(self, &lhs, &rhs, *slot, true);
    if (left > 1) {
#if LHS_HOLDS_LINES
      lhs_issue(self, &lhs, loading.lhs, next, ALL_TASKS);
#endif
      sync_acquire(self, next);
      rhs_issue(self, &rhs, loading.rhs, next, ALL_TASKS);
    }
    multiply_stages(self, sums, stages_at(self, &multiplying, *slot));
    tile_wait(sums);
    sync_release(self, *slot);
    plane_barrier();
    if (left > 1) {
#if !LHS_HOLDS_LINES
      lhs_issue(self, &lhs, loading.lhs, next, ALL_TASKS);
#endif
      lhs_commit(self, &lhs, loading.lhs, next);
      rhs_commit(self, &rhs, loading.rhs, next);
    }
    advance(&multiplying);
    *slot = next;
  }
}
