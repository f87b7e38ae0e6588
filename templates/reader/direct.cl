// The reader of a direct operand: the tile reads global memory in place, so nothing is loaded
// ahead, and the window moves with the multiplies.
typedef window operand_reader;
typedef window operand_stage;
typedef uint operand_transit;

#define OPERAND_SLICES_ARE_OUTER (OPERAND_GLOBAL_COL_MAJOR != OPERAND_IS_LHS)

INLINE operand_reader operand_new_reader(const worker *self, job work) {
  return operand_new_window(self, work);
}

INLINE void operand_issue_stage(const worker *self, const operand_reader *reader,
                                operand_transit *transit, ring_slot slot, share tasks) {}
INLINE void operand_commit_stage(const worker *self, const operand_reader *reader,
                                 operand_transit *transit, ring_slot slot) {}
INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot,
                         bool issued) {}
INLINE void operand_advance_view(operand_reader *reader) {}

INLINE operand_stage operand_stage_of(const worker *self, const operand_reader *reader,
                                      ring_slot slot) {
  return *reader;
}

INLINE void operand_release_stage(operand_reader *reader) {
  *reader = operand_move_stages(*reader, operand_place(0, STAGE_K));
}

// Whether reading outer x depth elements from `base` on can cross an edge.
INLINE bool operand_needs_guard(operand_stage stage, place base, uint outer, uint depth) {
  const place end = place_add(base, operand_place(OPERAND_SLICES_ARE_OUTER ? 0 : outer, depth));
  return (int)along_of(end, OPERAND_GLOBAL_COL_MAJOR) > operand_along_left(stage) ||
         (!OPERAND_SLICES_ARE_OUTER &&
          (int)slice_of(end, OPERAND_GLOBAL_COL_MAJOR) > operand_slices_left(stage));
}

// Outer slices past the edge repeat the last one, which costs no branch; their sums are dropped.
INLINE window operand_move_within(window view, place by) {
  uint slice = slice_of(by, OPERAND_GLOBAL_COL_MAJOR);
  if (OPERAND_SLICES_ARE_OUTER && slice >= (uint)operand_slices_left(view))
    slice = operand_slices_left(view) - 1;
  return operand_move(view, place_in_slice(slice, along_of(by, OPERAND_GLOBAL_COL_MAJOR),
                                           OPERAND_GLOBAL_COL_MAJOR));
}

INLINE OPERAND_STAGE(line) operand_read_line(operand_stage stage, place base, place delta,
                                             bool guarded) {
  const window line = operand_move_within(operand_move_within(stage, base), delta);
  // With one row to multiply, a CPU waits for nothing but Rhs.
  if (TILE_M == 1 && !OPERAND_IS_LHS) PREFETCH(line.origin + OPERAND_SLICES * line.pitch);
  return operand_to_stage(operand_fetch(line, guarded));
}
