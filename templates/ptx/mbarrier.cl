// A gate is an mbarrier: it opens after so many arrivals, and then starts on its next phase.
#define INIT_GATE(gate, arrivals) \
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;" :: "r"(gate), "n"(arrivals) : "memory")

INLINE void gate_arrive(uint gate) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" :: "r"(gate) : "memory");
}

// Arrives, and keeps the gate shut until so many more bytes have landed.
INLINE void gate_expect(uint gate, uint bytes) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                   :: "r"(gate), "r"(bytes) : "memory");
}

// Keeps the gate shut until the unit's copies by cp.async have landed.
INLINE void gate_expect_copies(uint gate) {
  __asm__ volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" :: "r"(gate) : "memory");
}

INLINE void gate_wait(uint gate, uint phase) {
#if BOUNDS_WAITS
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
