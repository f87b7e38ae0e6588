// A gate is an mbarrier. Each buffer has two: one opens when it is filled, one when it is drained.
INLINE uint filled_gate(const worker *self, ring_slot slot) {
  return shared_address(self->memory) + GATES_AT + slot.buffer * 16;
}

INLINE uint drained_gate(const worker *self, ring_slot slot) { return filled_gate(self, slot) + 8; }

INLINE void init_gates(const worker *self) {
  if (self->unit >= STAGES) return;
  const ring_slot slot = {self->unit, 0};
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %2; mbarrier.init.shared::cta.b64 [%1], %3;"
                   " fence.proxy.async.shared::cta;"
                   :: "r"(filled_gate(self, slot)), "r"(drained_gate(self, slot)),
                      "n"(FILL_ARRIVALS), "n"(PLANES) : "memory");
}

INLINE void gate_arrive(uint gate) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" :: "r"(gate) : "memory");
}

// Arrives, and keeps the gate shut until so many more bytes have landed.
INLINE void gate_expect(uint gate, uint bytes) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                   :: "r"(gate), "r"(bytes) : "memory");
}

INLINE void gate_wait(uint gate, uint phase) {
#ifdef TW_BOUNDED_WAITS
  // A trial run must end even if the gate never opens.
  uint is_open = 0;
  for (uint tries = 0; tries < 10000 && !is_open; tries++)
    __asm__ volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2, 10000;"
                     " selp.u32 %0, 1, 0, p; }" : "=r"(is_open) : "r"(gate), "r"(phase) : "memory");
#else
  __asm__ volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;"
                   " @!p bra again; }" :: "r"(gate), "r"(phase) : "memory");
#endif
}
