// A lone unit goes slice by slice, and stops with the last tile that its multiplies will read.
INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
  const place left = place_in_slice(view.slices_left, view.along_left, OPERAND_COL_MAJOR);
#if OPERAND_IS_LHS
  const uint rows = (min((int)left.row, STAGE_M) + TILE_M - 1) / TILE_M * TILE_M;
  const place end = {rows, min((int)left.col, STAGE_K)};
#else
  const uint cols = (min((int)left.col, STAGE_N) + TILE_N - 1) / TILE_N * TILE_N;
  const place end = {min((int)left.row, STAGE_K), cols};
#endif
  const uint length = along_of(end, OPERAND_COL_MAJOR);
  const operand_stage stage = operand_stage_of(self, view, slot);
  NO_UNROLL for (uint slice = 0; slice < slice_of(end, OPERAND_COL_MAJOR); slice++) {
    const uint inside = (int)slice < view.slices_left ? min(length, (uint)view.along_left) : 0;
    uint along = 0;
    NO_UNROLL for (; along + OPERAND_LINE <= inside; along += OPERAND_LINE) {
      const place at = place_in_slice(slice, along, OPERAND_COL_MAJOR);
      operand_issue_line(transit, 0, operand_move(view, at), stage, place_at(0, 0), at, false);
    }
    NO_UNROLL for (; along < length; along += OPERAND_LINE) {
      const place at = place_in_slice(slice, along, OPERAND_COL_MAJOR);
      operand_issue_line(transit, 0, operand_move(view, at), stage, place_at(0, 0), at, true);
    }
  }
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}
INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {}
