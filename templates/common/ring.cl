// A buffer of the stage, and the parity of the number of times that the ring has gone round.
typedef struct {
  uint buffer, phase;
} ring_slot;

INLINE ring_slot later_slot(ring_slot slot, uint count) {
  return (ring_slot){(slot.buffer + count) % STAGES, slot.phase ^ (slot.buffer + count) / STAGES % 2};
}

INLINE ring_slot next_slot(ring_slot slot) {
  const bool wraps = slot.buffer == STAGES - 1;
  return (ring_slot){wraps ? 0 : slot.buffer + 1, slot.phase ^ (wraps ? 1 : 0)};
}
