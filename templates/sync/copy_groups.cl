// Groups of cp.async: before the barrier, a unit waits for its own copies into the buffer.
// Each publish ends a group, even an empty one, so that the count of later groups is known.
INLINE void sync_publish(const worker *self, ring_slot slot) { end_copy_group(); }
INLINE void await_own_copies(void) { AWAIT_COPY_GROUPS(STAGES > 2 ? STAGES - 2 : 0); }
INLINE void sync_drain(void) { AWAIT_COPY_GROUPS(0); }
