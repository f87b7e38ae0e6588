// Fills one buffer of both stages. A fetch into registers need not wait for its buffer.
INLINE void load_stages(const worker *self, const cursor *at, lhs_transit *lhs, rhs_transit *rhs,
                        ring_slot slot) {
#if LHS_HOLDS_LINES
  lhs_issue(self, lhs, at->lhs, slot, ALL_TASKS);
#endif
#if RHS_HOLDS_LINES
  rhs_issue(self, rhs, at->rhs, slot, ALL_TASKS);
#endif
  sync_acquire(self, slot);
#if !LHS_HOLDS_LINES
  lhs_issue(self, lhs, at->lhs, slot, ALL_TASKS);
#endif
#if !RHS_HOLDS_LINES
  rhs_issue(self, rhs, at->rhs, slot, ALL_TASKS);
#endif
  lhs_commit(self, lhs, at->lhs, slot);
  rhs_commit(self, rhs, at->rhs, slot);
}
