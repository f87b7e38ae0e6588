#if OPERAND_STAGE_COL_MAJOR != OPERAND_COL_MAJOR && OPERAND_READ == OPERAND_LINE && OPERAND_LINE > 1
// The stage lies the other way, so a square of lines is transposed in registers.
INLINE void operand_issue_square(window view, operand_stage stage, place at, bool guarded) {
  OPERAND_STAGE(line) lines[OPERAND_LINE], cut[OPERAND_LINE];
  const window corner = operand_move(view, at);
  if (guarded) {
    NO_UNROLL for (uint nth = 0; nth < OPERAND_LINE; nth++) {
      const window line = operand_move(corner, place_in_slice(nth, 0, OPERAND_COL_MAJOR));
      cut[nth] = operand_to_stage(operand_fetch(line, true));
    }
  }
  UNROLL for (uint nth = 0; nth < OPERAND_LINE; nth++) {
    const window line = operand_move(corner, place_in_slice(nth, 0, OPERAND_COL_MAJOR));
    prefetch_line(line.address + OPERAND_LINE * line.pitch);
    lines[nth] = guarded ? cut[nth] : operand_to_stage(operand_fetch(line, false));
  }
  UNROLL for (uint round = 1; round < OPERAND_LINE; round *= 2) {
    OPERAND_STAGE(line) dealt[OPERAND_LINE];
    UNROLL for (uint nth = 0; nth < OPERAND_LINE / 2; nth++) {
      OPERAND_STAGE(line) first = lines[2 * nth], second = lines[2 * nth + 1];
      // In halves, since Oclgrind's check of values crashes on a literal that joins them.
      typedef __typeof__(first.even) half_line;
      half_line *evens = (half_line *)&dealt[nth];
      half_line *odds = (half_line *)&dealt[nth + OPERAND_LINE / 2];
      evens[0] = first.even, evens[1] = second.even, odds[0] = first.odd, odds[1] = second.odd;
    }
    UNROLL for (uint nth = 0; nth < OPERAND_LINE; nth++) lines[nth] = dealt[nth];
  }
  UNROLL for (uint nth = 0; nth < OPERAND_LINE; nth++) {
    const place to = place_add(at, place_in_slice(0, nth, OPERAND_COL_MAJOR));
    *(local OPERAND_STAGE(line) *)operand_address(stage, place_at(0, 0), to) = lines[nth];
  }
}

// A plain line may run on into later slices, since no tile keeps what lies past the edge.
INLINE bool operand_holds_square(window corner) {
  const int later = corner.slices_left - OPERAND_LINE;
  if (later < 0 || corner.along_left >= OPERAND_LINE) return later >= 0;
  const bool is_plain =
      !OPERAND_HAS_SCALES && !OPERAND_HAS_ZERO_POINTS && OPERAND_BLOCK_ELEMENTS == 1 &&
      !OPERAND_IS_COMPLEX;
  const uint overhang = (OPERAND_LINE - corner.along_left) * OPERAND_BLOCK_BYTES;
  return is_plain && later * corner.pitch >= overhang;
}

#endif
// A lone unit goes slice by slice, and stops with the last run that its multiplies will read.
INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
  const place left = place_in_slice(view.slices_left, view.along_left, OPERAND_COL_MAJOR);
#if OPERAND_IS_LHS
  const uint rows = (min((int)left.row, STAGE_M) + TILE_M - 1) / TILE_M * TILE_M;
  const place end = {rows, min((int)left.col, STAGE_K)};
#else
#if LHS_IS_DIRECT_ACROSS_K
  const int step = TILE_N, cols = left.col;  // its guarded steps take every run
#else
  const int step = FEWEST_RUNS * SUM_RUN, cols = left.col;
#endif
  const place end = {min((int)left.row, STAGE_K), (min(cols, STAGE_N) + step - 1) / step * step};
#endif
  const uint length = along_of(end, OPERAND_COL_MAJOR);
  const operand_stage stage = operand_stage_of(self, view, slot);
#if OPERAND_STAGE_COL_MAJOR != OPERAND_COL_MAJOR && OPERAND_READ == OPERAND_LINE && OPERAND_LINE > 1
  NO_UNROLL for (int slice = 0; slice < slice_of(end, OPERAND_COL_MAJOR); slice += OPERAND_LINE) {
    NO_UNROLL for (int along = 0; along < length; along += OPERAND_LINE) {
      const place at = place_in_slice(slice, along, OPERAND_COL_MAJOR);
      if (operand_holds_square(operand_move(view, at)))
        operand_issue_square(view, stage, at, false);
      else
        operand_issue_square(view, stage, at, true);
    }
  }
#else
  NO_UNROLL for (uint slice = 0; slice < slice_of(end, OPERAND_COL_MAJOR); slice++) {
    uint along = 0, inside = (int)slice < view.slices_left ? min(length, (uint)view.along_left) : 0;
    NO_UNROLL for (; along + OPERAND_LINE <= inside; along += OPERAND_LINE) {
      const place at = place_in_slice(slice, along, OPERAND_COL_MAJOR);
      operand_issue_line(transit, 0, operand_move(view, at), stage, place_at(0, 0), at, false);
    }
    NO_UNROLL for (; along < length; along += OPERAND_LINE) {
      const place at = place_in_slice(slice, along, OPERAND_COL_MAJOR);
      operand_issue_line(transit, 0, operand_move(view, at), stage, place_at(0, 0), at, true);
    }
  }
#endif
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {}
INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {}
