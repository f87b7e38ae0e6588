// TMA: one unit asks the tensor copy engine for a box at a time. The engine writes zeros past the
// edges, swizzles, and counts the bytes that have landed at the buffer's gate.
typedef uint operand_job;
typedef uint operand_transit;

// Each operand has a plane of its own, where there are two.
#define OPERAND_ISSUER (OPERAND_IS_LHS || LOADING_PLANES == 1 ? 0 : PLANE_DIM)

INLINE operand_job operand_new_job(const worker *self) { return self->load_unit; }

INLINE void operand_prepare(const worker *self) {
  if (self->load_unit - self->lane != OPERAND_ISSUER) return;
  const uint outer = OPERAND_IS_LHS ? self->sizes->m : self->sizes->n;
  const tensor_shape shape = {OPERAND_STAGE_BYTES, OPERAND_BOX_GRAIN, OPERAND_BOX_LENGTH,
                              OPERAND_SLICES, OPERAND_SWIZZLE, ROUNDS_TO_TF32};
  build_tensor_map(self, OPERAND_MAP, self->operand, self->sizes->operand,
                   operand_place(outer, OPERAND_STORED(self->sizes->k)), OPERAND_GLOBAL_COL_MAJOR,
                   shape);
  acquire_tensor_map(self, OPERAND_MAP);
}

INLINE void operand_issue(const worker *self, operand_job unit, operand_transit *transit,
                          window view, ring_slot slot, share tasks) {
  if (unit != OPERAND_ISSUER || tasks.part != 0) return;
  const uint gate = filled_gate(self, slot);
  const uint2 batch = tensor_batch(self->sizes->operand, view.batch);
  gate_expect(gate, OPERAND_SLICES * OPERAND_SLICE_LENGTH * OPERAND_STAGE_BYTES);
  UNROLL for (uint task = 0; task < OPERAND_TASKS; task++) {
    const uint box = task * OPERAND_SLICES * OPERAND_BOX_LENGTH * OPERAND_STAGE_BYTES;
    const uint along = along_of(view.at, OPERAND_GLOBAL_COL_MAJOR) + task * OPERAND_BOX_LENGTH;
    __asm__ volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3, %4, %5}], [%6];"
        :: "r"(shared_address(operand_buffer(self, slot)) + box),
        "l"(tensor_map(self, OPERAND_MAP)), "r"(along / OPERAND_BOX_GRAIN),
        "r"(slice_of(view.at, OPERAND_GLOBAL_COL_MAJOR)), "r"(batch.y), "r"(batch.x), "r"(gate)
        : "memory");
  }
}

INLINE void operand_commit(const worker *self, operand_job unit, operand_transit *transit,
                           ring_slot slot) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot,
                         bool issued) {
  if (issued) gate_wait(filled_gate(self, slot), slot.phase);
}
