// Cooperative: the whole work-group copies slice after slice with async_work_group_copy.
typedef uint operand_job;
typedef event_t operand_transit;

INLINE operand_job operand_new_job(const worker *self) { return self->load_unit; }

INLINE local OPERAND_GLOBAL(bits) *operand_nth_slice(local uchar *buffer, uint nth) {
  return (local OPERAND_GLOBAL(bits) *)buffer + strided_nth_slice(OPERAND_SHAPE, nth);
}

INLINE void operand_issue(const worker *self, operand_job unit, operand_transit *transit,
                          window view, ring_slot slot, share tasks) {
  local uchar *buffer = operand_buffer(self, slot);
  const uint slices = min(operand_slices_left(view), OPERAND_SLICES);
  const uint length = min(operand_along_left(view), OPERAND_SLICE_LENGTH);
  // The copies stop at the edges, so the rest of the stage is cleared.
  if (!operand_covers_stage(view)) {
    NO_UNROLL for (uint nth = unit; nth < OPERAND_SLICES * OPERAND_SLICE_LENGTH;
                   nth += GROUP_UNITS) {
      const uint slice = nth / OPERAND_SLICE_LENGTH, along = nth % OPERAND_SLICE_LENGTH;
      if (slice >= slices || along >= length) operand_nth_slice(buffer, slice)[along] = 0;
    }
  }
  event_t copies = 0;
  for (uint task = 0; task < slices; task++) {
    copies = async_work_group_copy(
        operand_nth_slice(buffer, task),
        (global const OPERAND_GLOBAL(bits) *)(view.origin + task * view.pitch), length, copies);
  }
  *transit = copies;
}

INLINE void operand_commit(const worker *self, operand_job unit, operand_transit *transit,
                           ring_slot slot) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot,
                         bool issued) {
  wait_group_events(1, transit);
}
