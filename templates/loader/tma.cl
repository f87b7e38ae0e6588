// TMA: one unit asks the copy engine for a box at a time.
typedef uint operand_transit;

INLINE void operand_prepare(const worker *self) {
  if (load_unit(self) - self->lane != OPERAND_ISSUER) return;
#if OPERAND_IS_LHS
  place size = place_at(self->sizes->m, self->sizes->k);
#else
  place size = place_at(self->sizes->k, self->sizes->n);
#endif
#if OPERAND_KEEPS_BLOCKS
  size = operand_in_bytes(size);
#endif
  build_tensor_map(self, OPERAND_BOX, self->operand, self->sizes->operand, size);
  acquire_tensor_map(self, OPERAND_BOX);
}

INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
  if (load_unit(self) != OPERAND_ISSUER || tasks.part != 0) return;
  const box_shape box = OPERAND_BOX;
  const uint gate = filled_gate(self, slot), bytes = box.slices * box.length * box.element_bytes;
  gate_expect(gate, OPERAND_TASKS * bytes);
  UNROLL for (uint task = 0; task < OPERAND_TASKS; task++) {
    const place at = place_add(view.at, place_in_slice(0, task * box.length, box.col_major));
    load_box(shared_address(operand_stage_of(self, view, slot)) + task * bytes,
             tensor_map(self, box), box_corner(box, self->sizes->operand, view.matrix, at), gate);
  }
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {
  gate_wait(filled_gate(self, slot), slot.phase);
}
