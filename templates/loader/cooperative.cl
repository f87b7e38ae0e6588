// Cooperative: the whole work-group copies slice after slice with async_work_group_copy.
typedef event_t operand_transit;

INLINE local OPERAND_GLOBAL(bits) *operand_nth_slice(operand_stage stage, uint nth) {
  return (local OPERAND_GLOBAL(bits) *)stage + strided_nth_slice(OPERAND_SHAPE, nth);
}

INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
  const operand_stage stage = operand_stage_of(self, view, slot);
  const uint slices = min(view.slices_left, OPERAND_SLICES);
  const uint length = min(view.along_left, OPERAND_SLICE_LENGTH);
  // The copies stop at the edges, so the rest of the stage is cleared.
  if (!operand_covers_stage(view)) {
    NO_UNROLL for (uint nth = load_unit(self); nth < OPERAND_SLICES * OPERAND_SLICE_LENGTH;
                   nth += GROUP_UNITS) {
      const uint slice = nth / OPERAND_SLICE_LENGTH, along = nth % OPERAND_SLICE_LENGTH;
      if (slice >= slices || along >= length) operand_nth_slice(stage, slice)[along] = 0;
    }
  }
  event_t copies = 0;
  for (uint task = 0; task < slices; task++) {
    copies = async_work_group_copy(
        operand_nth_slice(stage, task),
        (global const OPERAND_GLOBAL(bits) *)(view.address + task * view.pitch), length, copies);
  }
  *transit = copies;
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {
  wait_group_events(1, transit);
}
