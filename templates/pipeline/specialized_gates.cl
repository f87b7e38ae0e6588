// Specialized, with gates: the two roles never meet at a barrier, so the loading planes fill the
// ring for the next job while the others write this one.

// The copy engine arrives by itself. Other loaders arrive once their lines have landed.
INLINE void signal_filled(uint gate) {
  if (USES_CP_ASYNC)
    __asm__ volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" :: "r"(gate) : "memory");
  if (!USES_CP_ASYNC) publish_stores();
  if (UNITS_ARRIVE) gate_arrive(gate);
}

INLINE void load_jobs(const worker *self) {
  // With only the copy engine at work, one unit for each operand is enough.
  if (!UNITS_ARRIVE && (self->lane != 0 || self->load_unit >= 2 * PLANE_DIM)) return;
  if (!UNITS_ARRIVE && !(LHS_USES_TMA && RHS_USES_TMA) &&
      self->load_unit != (LHS_USES_TMA || LOAD_PLANES == 1 ? 0 : PLANE_DIM)) return;
  ring_slot slot = {0, 0};
  job work;
  FOR_EACH_JOB(self, work) {
    readers both = new_readers(self, work);
    NO_UNROLL for (int left = stage_count(work); left > 0; left--) {
      lhs_transit lhs;
      rhs_transit rhs;
      // A fetch into registers need not wait for its buffer.
      if (LHS_TRANSFER_HOLDS) lhs_issue_stage(self, &both.lhs, &lhs, slot, all_tasks());
      if (RHS_TRANSFER_HOLDS) rhs_issue_stage(self, &both.rhs, &rhs, slot, all_tasks());
      gate_wait(drained_gate(self, slot), slot.phase ^ 1);
      if (!LHS_TRANSFER_HOLDS) lhs_issue_stage(self, &both.lhs, &lhs, slot, all_tasks());
      if (!RHS_TRANSFER_HOLDS) rhs_issue_stage(self, &both.rhs, &rhs, slot, all_tasks());
      lhs_commit_stage(self, &both.lhs, &lhs, slot);
      rhs_commit_stage(self, &both.rhs, &rhs, slot);
      signal_filled(filled_gate(self, slot));
      advance_views(&both);
      slot = next_slot(slot);
    }
  }
  COMMIT_COPIES();
  WAIT_FOR_COPIES(0);
}

INLINE void signal_drained(const worker *self, ring_slot slot) {
  if (!TILE_IS_ASYNC) plane_barrier();
  if (self->lane == 0) gate_arrive(drained_gate(self, slot));
}

INLINE void multiply_jobs(const worker *self) {
  ring_slot slot = {0, 0};
  job next = nth_job(self, get_group_id(0));
  for (uint nth = get_group_id(0); nth < self->sizes->jobs;) {
    const job work = next;
    readers both = new_readers(self, work);
    tile_sums sums;
    tile_begin(&sums);
    ring_slot before = slot;
    const int count = stage_count(work);
    NO_UNROLL for (int turn = 0; turn < count; turn++) {
      gate_wait(filled_gate(self, slot), slot.phase);
      // A loading unit has moved on by the time that its cp.async lands.
      if (USES_CP_ASYNC) publish_stores();
      multiply_stages(self, &sums, &both, slot);
      // An asynchronous tile is by now done only with the buffer before.
      tile_wait(&sums, false);
      if (!TILE_IS_ASYNC || turn > 0) signal_drained(self, TILE_IS_ASYNC ? before : slot);
      before = slot;
      slot = next_slot(slot);
    }
    // Finding the next job takes several divisions, which the last multiplies hide.
    nth = PERSISTENT ? nth + get_num_groups(0) : self->sizes->jobs;
    if (PERSISTENT) next = nth_job(self, nth);
    tile_wait(&sums, true);
    if (TILE_IS_ASYNC && count > 0) signal_drained(self, before);
    write_job(self, work, &sums);
  }
  writer_finish();
}

// The loading planes hand their spare registers to those that multiply.
#if LOAD_REGISTERS
#define SET_REGISTERS(way, count) \
  __asm__ volatile(SM90A "setmaxnreg." way ".sync.aligned.u32 " STRING(count) ";\n")
#else
#define SET_REGISTERS(way, count) (void)0
#endif

INLINE void run_pipeline(const worker *self) {
  if (self->plane >= PLANES) {
    SET_REGISTERS("dec", LOAD_REGISTERS);
    load_jobs(self);
  } else {
    SET_REGISTERS("inc", MULTIPLY_REGISTERS);
    multiply_jobs(self);
  }
}
