// TMA: one unit asks the copy engine for a box at a time.
typedef uint operand_transit;

INLINE void operand_prepare(const worker *self) {
  prepare_boxes(self, OPERAND_BOX, self->operand, self->sizes->operand,
#if OPERAND_KEEPS_BLOCKS
                operand_in_bytes(operand_place(self->sizes->OPERAND_OUTER, self->sizes->k)),
                OPERAND_ISSUER);
#else
                operand_place(self->sizes->OPERAND_OUTER, self->sizes->k), OPERAND_ISSUER);
#endif
}

INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
  if (load_unit(self) == OPERAND_ISSUER && tasks.part == 0)
    load_boxes(self, OPERAND_BOX, OPERAND_TASKS, operand_stage_of(self, view, slot),
               self->sizes->operand, self->sizes->OPERAND_OUTER, view, filled_gate(self, slot));
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {
  gate_wait(filled_gate(self, slot), slot.phase);
}
