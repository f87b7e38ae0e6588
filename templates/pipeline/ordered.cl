// Ordered: two buffers for Rhs, one for Lhs. A plane reads only the Lhs tiles that it loaded, so it
// may overwrite them as soon as its own lanes are done, without waiting for the other planes.
INLINE void multiply_job(const worker *self, job work, tile_sums *sums, ring_slot *slot) {
  readers both = new_readers(self, work);
  lhs_transit lhs;
  rhs_transit rhs;
  int left = stage_count(work);
  if (left > 0) load_stages(self, &both, &lhs, &rhs, *slot);
  for (; left > 0; left--) {
    const ring_slot next = next_slot(*slot);
    COMMIT_COPIES();
    WAIT_FOR_COPIES(0);
    rhs_wait(self, &rhs, *slot, true);
    group_barrier();
    if (left > 1) {
      if (LHS_TRANSFER_HOLDS) lhs_issue_stage(self, &both.lhs, &lhs, next, all_tasks());
      rhs_issue_stage(self, &both.rhs, &rhs, next, all_tasks());
    }
    multiply_stages(self, sums, &both, *slot);
    plane_barrier();
    if (left > 1) {
      if (!LHS_TRANSFER_HOLDS) lhs_issue_stage(self, &both.lhs, &lhs, next, all_tasks());
      lhs_commit_stage(self, &both.lhs, &lhs, next);
      rhs_commit_stage(self, &both.rhs, &rhs, next);
    }
    advance_views(&both);
    *slot = next;
  }
}
