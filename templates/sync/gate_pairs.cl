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
#if CONSUMERS > 1
  if (self->unit < CONSUMERS) INIT_GATE(turn_gate(self, self->unit), BLOCK_PLANES);
#endif
  if (self->unit >= STAGES) return;
  const ring_slot slot = {self->unit, 0};
  INIT_GATE(filled_gate(self, slot), FILL_ARRIVALS);
  INIT_GATE(drained_gate(self, slot), BLOCK_PLANES);
  fence_stores();
}
