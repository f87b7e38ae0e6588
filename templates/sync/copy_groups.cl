// Groups of cp.async: as with barriers, but a unit first waits for its own copies into the buffer.
// Each publish ends a group, even an empty one, so that the count of later groups is known.
INLINE void sync_acquire(const worker *self, ring_slot slot) {}
INLINE void sync_publish(const worker *self, ring_slot slot) { end_copy_group(); }

INLINE void sync_wait(const worker *self, lhs_transit *lhs, rhs_transit *rhs, ring_slot slot,
                      bool is_loaded) {
  AWAIT_COPY_GROUPS(STAGES > 2 ? STAGES - 2 : 0);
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

INLINE void sync_drain(void) { AWAIT_COPY_GROUPS(0); }
