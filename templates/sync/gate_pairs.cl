// Each buffer has two gates: one opens when it is filled, and one when it is drained.
INLINE uint filled_gate(const worker *self, ring_slot slot) {
  return shared_address(self->memory) + GATES_AT + slot.buffer * 2 * GATE_BYTES;
}

INLINE uint drained_gate(const worker *self, ring_slot slot) { return filled_gate(self, slot) + GATE_BYTES; }

// After those, one opens when the writer is ready, and one for each consumer when its turn has come.
INLINE uint output_gate(const worker *self) { return filled_gate(self, (ring_slot){STAGES, 0}); }
INLINE uint turn_gate(const worker *self, uint consumer) { return output_gate(self) + (1 + consumer) * GATE_BYTES; }

INLINE void prepare_gates(const worker *self) {
  const ring_slot slot = {GROUP_UNITS - 1 - self->unit, 0};
  if (slot.buffer >= STAGES) return;
#if CONSUMERS > 1
  if (slot.buffer < CONSUMERS) INIT_GATE(turn_gate(self, slot.buffer), BLOCK_PLANES);
#endif
#if OUTPUT_HAS_GATE
  if (slot.buffer == 0) INIT_GATE(output_gate(self), PLANE_DIM);
#endif
  INIT_GATE(filled_gate(self, slot), FILL_ARRIVALS);
  INIT_GATE(drained_gate(self, slot), PLANES / CONSUMERS);
  fence_stores();
}
