// Stands in for a loader that moves lines: each loading unit has one part of a buffer.
#define OPERAND_PARTS (GROUP_UNITS - FIRST_LOAD_UNIT)
typedef uint operand_transit;

INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
  if (OPERAND_LASTS_ROUND && slot.buffer) return;
  if (OPERAND_HOLDS_LINES) {
    *transit = view.stage;
  } else if (OPERAND_USES_CP_ASYNC) {
    copy_part(operand_buffer(slot), view.stage);
  } else {
    store_part(operand_buffer(slot), view.stage);
  }
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {
  if (OPERAND_HOLDS_LINES) store_part(operand_buffer(slot), *transit);
}
