// Specialized: some planes only load, and the others only multiply. Where both go in step, the
// loads are SYNC_LEAD stages ahead; elsewhere they are as far ahead as there are free buffers.
INLINE void run_roles(const worker *self, job next, bool more, bool loads, bool multiplies) {
  const bool waits = multiplies || SYNC_IS_COLLECTIVE;
  ring_slot filling = {0, 0}, draining = {0, 0};
#if PERSISTENT || EARLY_STAGES
  uint rounds = 1;
#endif
  WHILE_JOBS (more) {
    const job work = next;
    cursor loading = start_of(self, work), multiplying = start_of(self, work);
    const int count = stages_left(&loading);
#if CONSUMERS > 1
    // While one consumer writes its block, the other multiplies the next.
    const uint round = rounds - 1;
    if (multiplies && round % CONSUMERS != self->plane / BLOCK_PLANES) {
      draining = later_slot(draining, count);
      more = next_job(self, &rounds, &next);
      continue;
    }
#endif
    tile_sums sums;
    if (waits) tile_begin(&sums);
#if HAS_BIAS && TOUCHES_BIAS
    const uint touched = multiplies ? touch_bias(self, work) : 0;
#endif
#if PREFETCHES_SCALES
    if (multiplies) prefetch_scales(self, work.lhs);
#endif
    if (multiplies) stage_array(self, work.out);
#if CONSUMERS > 1
    if (multiplies) sync_take_turn(self, round);
#endif
#if RELEASES_LATE
    ring_slot before = draining;
#endif
#if LHS_LASTS_ROUND
    // Decoding is quick only where a stage's place in the blocks is known at compile time.
    NO_UNROLL for (int first = 0; first < count; first += STAGES)
    UNROLL for (int nth = 0; nth < STAGES; nth++) {
      const int turn = first + nth;
      filling.buffer = draining.buffer = nth;
#else
    NO_UNROLL for (int turn = 0; turn < count + SYNC_LEAD; turn++) {
#endif
      lhs_transit lhs;
      rhs_transit rhs;
      cpu_barrier();
      if (loads) {
#if EARLY_STAGES
        if (rounds > 1 || turn >= EARLY_STAGES) load_stages(self, &loading, &lhs, &rhs, filling);
#else
        if (turn < count) load_stages(self, &loading, &lhs, &rhs, filling);
#endif
        sync_publish(self, filling);
        if (turn < count) filling = next_slot(filling);
        advance(&loading);
      }
      if (waits) sync_wait(self, &lhs, &rhs, draining, turn >= SYNC_LEAD);
      if (multiplies && turn >= SYNC_LEAD) {
#if IS_GROUPED && !GROUPS_ARE_COLUMNS && PARTITION_M < STAGE_M && !SYNC_IS_COLLECTIVE
        // Past a group's end lie other rows, which would take time and power for nothing.
        if (partition_origin(self).row < work.lhs.size.row)
#endif
        multiply_stages(self, &sums, stages_at(self, &multiplying, draining));
#if RELEASES_LATE
        // The tile goes on multiplying, and is by now done only with the buffer before.
        tile_wait_for_earlier();
        if (turn > 0) sync_release(self, before);
        before = draining;
#else
        tile_wait(&sums);
        sync_release(self, draining);
#endif
        draining = next_slot(draining);
        advance(&multiplying);
      }
      cpu_barrier();
    }
#if CONSUMERS > 1
    if (multiplies) sync_pass_turn(self, round);
#endif
#if PERSISTENT
    // Finding the next job takes several divisions, which the last multiplies hide.
    more = next_job(self, &rounds, &next);
#endif
    cpu_barrier();
    if (multiplies) {
#if OUTPUT_HAS_GATE
      sync_begin_writing(self);
#endif
#if RELEASES_LATE
      tile_wait(&sums);
      if (count > 0) sync_release(self, before);
#endif
#if HAS_BIAS && TOUCHES_BIAS
      await_bias(touched);
#endif
      write_job(self, work, &sums);
    }
    cpu_barrier();
  }
  if (loads) sync_drain();
  if (waits) writer_finish();
}

INLINE void run_pipeline(const worker *self) {
  uint rounds = 0;
  job first;
  const bool any = next_job(self, &rounds, &first);
#if SYNC_IS_COLLECTIVE
  run_roles(self, first, any, self->plane >= PLANES, self->plane < PLANES);
#else
  // Each role is a branch of its own, so that it needs only its own registers.
  if (self->plane < PLANES) {
#if EARLY_STAGES
    // The copy engine takes as long to start as these stages take to multiply.
    ring_slot slot = {0, 0};
    cursor at = start_of(self, first);
    NO_UNROLL for (; slot.buffer < EARLY_STAGES && stages_left(&at) > 0; slot.buffer++) {
#if LHS_IS_SKEWED
      const window lhs = lhs_unskewed(at.lhs);
      copy_boxes(self, lhs_boxes(self), lhs, lhs_stage_of(self, lhs, slot));
#else
      copy_boxes(self, lhs_boxes(self), at.lhs, lhs_stage_of(self, at.lhs, slot));
#endif
      copy_boxes(self, rhs_boxes(self), at.rhs, rhs_stage_of(self, at.rhs, slot));
      advance(&at);
    }
    sync_begin_multiplying(self, slot.buffer);
#else
    sync_begin_multiplying(self, 0);
#endif
    run_roles(self, first, any, false, true);
  } else {
    sync_prepare_loading(self);
    if (sync_begin_loading(self)) run_roles(self, first, any, true, false);
  }
#endif
}
