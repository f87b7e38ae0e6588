// Direct: the tile reads global memory in place.
typedef window operand_stage;

INLINE operand_stage operand_stage_of(const worker *self, window at, ring_slot slot) { return at; }

// Whether reading outer x depth elements from `base` on can cross an edge.
INLINE bool operand_needs_guard(operand_stage stage, place base, uint outer, uint depth) {
#if OPERAND_COL_MAJOR != OPERAND_IS_LHS
  return (int)(along_of(base, OPERAND_COL_MAJOR) + depth) > stage.along_left;
#else
  return (int)(along_of(base, OPERAND_COL_MAJOR) + outer) > stage.along_left ||
         (int)(slice_of(base, OPERAND_COL_MAJOR) + depth) > stage.slices_left;
#endif
}

#if OPERAND_COL_MAJOR != OPERAND_IS_LHS
// Slices past the edge repeat the last one, which costs no branch; their sums are dropped.
INLINE window operand_move_within(window view, place by) {
  uint slice = slice_of(by, OPERAND_COL_MAJOR);
  if (slice >= (uint)view.slices_left) slice = view.slices_left - 1;
  return operand_move(view, operand_place(slice, along_of(by, OPERAND_COL_MAJOR)));
}
#else
#define operand_move_within operand_move
#endif

INLINE OPERAND_STAGE(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  const window line = operand_move_within(operand_move_within(stage, base), delta);
#if TILE_M == 1 && !OPERAND_IS_LHS
  // With one row to multiply, a CPU waits for nothing but Rhs.
  prefetch_line(line.address + OPERAND_SLICES * line.pitch);
#endif
  return operand_to_stage(operand_fetch(line, guarded));
}
