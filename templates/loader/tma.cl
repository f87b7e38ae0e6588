// TMA: one unit asks the copy engine for a box at a time.
typedef uint operand_transit;

INLINE boxed_array operand_boxes(const worker *self) {
  const place size = operand_place(self->sizes->OPERAND_OUTER, self->sizes->k);
#if OPERAND_KEEPS_BLOCKS
  return (boxed_array){OPERAND_BOX, self->operand, self->sizes->operand, operand_in_bytes(size),
                       OPERAND_TASKS, OPERAND_ISSUER, self->sizes->streams >> !OPERAND_IS_LHS & 1};
#else
  return (boxed_array){OPERAND_BOX, self->operand, self->sizes->operand, size, OPERAND_TASKS, OPERAND_ISSUER,
                       self->sizes->streams >> !OPERAND_IS_LHS & 1};
#endif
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
  if (load_unit(self) == OPERAND_ISSUER && tasks.part == 0)
    load_boxes(self, operand_boxes(self), view, operand_stage_of(self, view, slot), filled_gate(self, slot));
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {
  gate_wait(filled_gate(self, slot), slot.phase);
}
