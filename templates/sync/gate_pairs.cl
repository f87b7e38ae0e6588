// Each buffer has two gates: one opens when it is filled, and one when it is drained.
INLINE uint filled_gate(const worker *self, ring_slot slot) {
  return shared_address(self->memory) + GATES_AT + slot.buffer * 2 * GATE_BYTES;
}

INLINE uint drained_gate(const worker *self, ring_slot slot) {
  return filled_gate(self, slot) + GATE_BYTES;
}

// After those, each consumer has one that opens when its turn has come.
INLINE uint turn_gate(const worker *self, uint consumer) {
  return shared_address(self->memory) + GATES_AT + (2 * STAGES + consumer) * GATE_BYTES;
}

INLINE void prepare_gates(const worker *self) {
  const ring_slot slot = {GROUP_UNITS - 1 - self->unit, 0};
  if (slot.buffer >= STAGES) return;
#if CONSUMERS > 1
  if (slot.buffer < CONSUMERS) INIT_GATE(turn_gate(self, slot.buffer), BLOCK_PLANES);
#endif
  INIT_GATE(filled_gate(self, slot), FILL_ARRIVALS);
  INIT_GATE(drained_gate(self, slot), BLOCK_PLANES);
  fence_stores();
}
