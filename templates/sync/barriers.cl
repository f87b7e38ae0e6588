// Barriers: they alone are enough where no unit has copies of its own under way.
INLINE void sync_publish(const worker *self, ring_slot slot) {}
INLINE void await_own_copies(void) {}
INLINE void sync_drain(void) {}
