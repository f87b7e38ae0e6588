// Direct: the tile reads global memory in place.
typedef window operand_stage;

INLINE operand_stage operand_stage_of(const worker *self, window at, ring_slot slot) { return at; }

// Whether reading outer x depth elements from `base` on can cross an edge.
INLINE bool operand_needs_guard(operand_stage stage, place base, uint outer, uint depth) {
#if K_IS_WHOLE_STAGES && OPERAND_COL_MAJOR != OPERAND_IS_LHS
  return false;
#elif OPERAND_COL_MAJOR != OPERAND_IS_LHS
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

INLINE window operand_window_at(operand_stage stage, place base, place delta) {
  return operand_move_within(operand_move_within(stage, base), delta);
}

// With few rows to multiply, a CPU waits for nothing but Rhs. This asks for the next job's slices,
// once for each line of the cache; `along` is the line's place in the stage.
INLINE void operand_prefetch_next(window line, uint along) {
#if ON_CPU && !OPERAND_IS_LHS
#if TILE_M == 1 || OPERAND_BLOCK_ELEMENTS > 1
  enum { ELEMENTS = OPERAND_BLOCK_ELEMENTS, BYTES = OPERAND_BLOCK_BYTES };
  if (along * BYTES % (64 * ELEMENTS) < OPERAND_LINE * BYTES)
    prefetch_line(line.address + OPERAND_SLICES * line.pitch + along % ELEMENTS * BYTES / ELEMENTS);
#endif
#endif
}

INLINE OPERAND_STAGE(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  const window line = operand_move_within(operand_move_within(stage, base), delta);
  operand_prefetch_next(line, along_of(delta, OPERAND_COL_MAJOR));
  return operand_to_stage(operand_fetch(line, guarded));
}
