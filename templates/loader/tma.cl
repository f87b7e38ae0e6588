// TMA: one unit asks the copy engine for a box at a time.
typedef uint operand_transit;

INLINE boxed_array operand_boxes(const worker *self) {
  place size = operand_place(self->sizes->OPERAND_OUTER, self->sizes->k);
#if OPERAND_KEEPS_BLOCKS
  size = operand_in_bytes(size);
#endif
  return (boxed_array){OPERAND_BOX, self->operand, self->sizes->operand, size, OPERAND_TASKS, OPERAND_ISSUER};
}

#if OPERAND_IS_SKEWED
INLINE window operand_unskewed(window view) {
  *(OPERAND_COL_MAJOR ? &view.at.row : &view.at.col) &= ~15U;
  return view;
}

#endif
INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
#if OPERAND_IS_SKEWED
  view = operand_unskewed(view);
#endif
#if OPERAND_LASTS_ROUND
  // The round's first stage has brought the blocks.
  if (load_unit(self) == OPERAND_ISSUER && slot.buffer) gate_arrive(filled_gate(self, slot));
  if (slot.buffer) return;
#endif
  if (load_unit(self) == OPERAND_ISSUER && tasks.part == 0)
    load_boxes(self, operand_boxes(self), view, operand_stage_of(self, view, slot), filled_gate(self, slot));
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {
  gate_wait(filled_gate(self, slot), slot.phase);
}
