// The whole work-group goes in step. With a ring of buffers, the barrier that one is waited for
// with also releases the one before.
INLINE void sync_acquire(const worker *self, ring_slot slot) {}

INLINE void sync_wait(const worker *self, lhs_transit *lhs, rhs_transit *rhs, ring_slot slot,
                      bool is_loaded) {
  await_own_copies();
  if (is_loaded) lhs_wait(self, lhs, slot);
  if (is_loaded) rhs_wait(self, rhs, slot);
  tile_see_stores();
  group_barrier();
}

INLINE void sync_release(const worker *self, ring_slot slot) {
#if STAGES == 1
  group_barrier();
#endif
}
