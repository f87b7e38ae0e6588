// Gates: those that load and those that multiply never meet, and each waits only for its buffer.
INLINE void sync_acquire(const worker *self, ring_slot slot) { gate_wait(drained_gate(self, slot), slot.phase ^ 1); }

// The copy engine arrives by itself. Units arrive once their lines have landed.
INLINE void sync_publish(const worker *self, ring_slot slot) {
#if USES_COPY_GROUPS
  gate_expect_copies(filled_gate(self, slot));
#else
  tile_see_stores();
#endif
#if UNITS_LOAD
  gate_arrive(filled_gate(self, slot));
#endif
}

INLINE void sync_wait(const worker *self, lhs_transit *lhs, rhs_transit *rhs, ring_slot slot,
                      bool is_loaded) {
  gate_wait(filled_gate(self, slot), slot.phase);
#if USES_COPY_GROUPS
  // A loading unit has moved on by the time that its copies land.
  tile_see_stores();
#endif
}

INLINE void sync_release(const worker *self, ring_slot slot) {
#if !TILE_IS_ASYNC
#if READS_RACE_ENGINE
  // An arrival can overtake the unit's own reads, and the copy engine would then overwrite them.
  fence_stores();
#endif
  plane_barrier();
#endif
  if (self->lane == 0) gate_arrive(drained_gate(self, slot));
}

// A gate tells apart only two phases, so a consumer must not wait for its buffers until the other
// has seen its own filled. The first turn is there for the taking.
INLINE void sync_take_turn(const worker *self, uint round) {
  gate_wait(turn_gate(self, round % 2), (round + 3) / 2 % 2);
}

INLINE void sync_pass_turn(const worker *self, uint round) {
  plane_barrier();
  if (self->lane == 0) gate_arrive(turn_gate(self, (round + 1) % 2));
}

INLINE void sync_drain(void) {
#if USES_COPY_GROUPS
  await_copies();
#endif
}

// The loading planes set up the gates, and then their tensor maps, for which the others need not wait.
INLINE void sync_prepare_loading(const worker *self) {
  prepare_gates(self);
  MEET("arrive", 2, GROUP_UNITS);
#if LHS_USES_ENGINE
  prepare_boxes(self, lhs_boxes(self));
#endif
#if RHS_USES_ENGINE
  prepare_boxes(self, rhs_boxes(self));
#endif
}

// With only the copy engine at work, one unit for each operand is enough. A spare plane then sees to
// the output's map, which the engine would otherwise fetch before it loads anything.
INLINE bool sync_begin_loading(const worker *self) {
#if LOAD_REGISTERS
  SET_REGISTERS("dec", LOAD_REGISTERS);
#endif
  MEET("sync", 1, GROUP_UNITS - FIRST_LOAD_UNIT);
#if OUTPUT_HAS_GATE
  if (self->plane == GROUP_UNITS / PLANE_DIM - 1) writer_prepare(self), gate_arrive(output_gate(self));
#endif
#if UNITS_LOAD
  return true;
#else
  return load_unit(self) == LHS_ISSUER || load_unit(self) == RHS_ISSUER;
#endif
}

// Those that multiply have copied so many stages, and arrive at their gates in the copy engine's place.
INLINE void sync_begin_multiplying(const worker *self, uint copied) {
#if OUT_USES_ENGINE && !OUTPUT_HAS_GATE
  if (self->plane == PLANES - 1) writer_prepare(self);
#endif
#if EARLY_STAGES
  await_copies();
  fence_stores();
#endif
  MEET("sync", 2, GROUP_UNITS);
#if EARLY_STAGES
  if (self->unit < copied * FILL_ARRIVALS) gate_arrive(filled_gate(self, (ring_slot){self->unit / FILL_ARRIVALS, 0}));
#endif
#if LOAD_REGISTERS
  SET_REGISTERS("inc", MULTIPLY_REGISTERS);
#endif
}

#if OUTPUT_HAS_GATE
INLINE void sync_begin_writing(const worker *self) { gate_wait(output_gate(self), 0); }
#endif
