// A loader that moves lines: its walk picks them, and its transfer moves them.

// Where the walk is regular, a line is the unit's first one plus a step that is the same for every
// unit, so that all tasks share one address and differ by constants.
typedef struct {
  uint unit;
  place first;
} operand_job;

INLINE place operand_line_of(uint unit, uint task) {
  const walk_step step = OPERAND_WALK(step)(OPERAND_WALK_SHAPE, unit, task);
  const place tile = OPERAND_WALK_ORDER(to_row_col)(OPERAND_WALK_SHAPE.stage, step.tile);
  return line_place(OPERAND_WALK_SHAPE, tile, step.line);
}

INLINE operand_job operand_new_job(const worker *self) {
  const operand_job mine = {self->load_unit, operand_line_of(self->load_unit, 0)};
  return mine;
}

// Gives the task's line as base + delta, if the unit has one.
INLINE bool operand_find_line(operand_job mine, uint task, place *base, place *delta) {
  *base = OPERAND_WALK_IS_REGULAR ? mine.first : operand_line_of(mine.unit, task);
  *delta = OPERAND_WALK_IS_REGULAR ? operand_line_of(0, task) : place_at(0, 0);
  return OPERAND_WALK(step)(OPERAND_WALK_SHAPE, mine.unit, task).exists;
}

INLINE void operand_execute_task(operand_job mine, operand_transit *transit, window view,
                                 local uchar *buffer, uint task, bool guarded) {
  place base, delta;
  if (operand_find_line(mine, task, &base, &delta))
    operand_issue_line(transit, task, operand_move(operand_move(view, base), delta), buffer, base,
                       delta, guarded);
}

#if OPERAND_WALKS_ALONE
// A lone unit goes slice by slice, and stops with the last tile that its multiplies will read.
INLINE void operand_issue(const worker *self, operand_job mine, operand_transit *transit,
                          window view, ring_slot slot, share tasks) {
  const uint outer = OPERAND_IS_LHS ? min(view.rows_left, STAGE_M) : min(view.cols_left, STAGE_N);
  const uint tile = OPERAND_IS_LHS ? TILE_M : TILE_N;
  const place end = operand_place((outer + tile - 1) / tile * tile,
                                  min(OPERAND_IS_LHS ? view.cols_left : view.rows_left, STAGE_K));
  const uint length = along_of(end, OPERAND_GLOBAL_COL_MAJOR);
  local uchar *buffer = operand_buffer(self, slot);
  NO_UNROLL for (uint slice = 0; slice < slice_of(end, OPERAND_GLOBAL_COL_MAJOR); slice++) {
    const uint inside =
        (int)slice < operand_slices_left(view) ? min(length, (uint)operand_along_left(view)) : 0;
    uint along = 0;
    NO_UNROLL for (; along + OPERAND_LINE <= inside; along += OPERAND_LINE) {
      const place at = place_in_slice(slice, along, OPERAND_GLOBAL_COL_MAJOR);
      operand_issue_line(transit, 0, operand_move(view, at), buffer, place_at(0, 0), at, false);
    }
    NO_UNROLL for (; along < length; along += OPERAND_LINE) {
      const place at = place_in_slice(slice, along, OPERAND_GLOBAL_COL_MAJOR);
      operand_issue_line(transit, 0, operand_move(view, at), buffer, place_at(0, 0), at, true);
    }
  }
}
#else
// NVIDIA's compiler keeps structs in registers only if unrolled loops have literal bounds.
INLINE void operand_issue(const worker *self, operand_job mine, operand_transit *transit,
                          window view, ring_slot slot, share tasks) {
  local uchar *buffer = operand_buffer(self, slot);
  const uint first = OPERAND_TASKS * tasks.part / tasks.parts;
  const uint end = OPERAND_TASKS * (tasks.part + 1) / tasks.parts;
  // Tasks that are spread between multiplies must not branch.
  if (tasks.are_interior || (tasks.parts == 1 && operand_covers_stage(view))) {
    OPERAND_UNROLL for (uint task = 0; task < OPERAND_TASKS; task++)
      if (task >= first && task < end)
        operand_execute_task(mine, transit, view, buffer, task, false);
  } else {
    OPERAND_UNROLL for (uint task = 0; task < OPERAND_TASKS; task++)
      if (task >= first && task < end)
        operand_execute_task(mine, transit, view, buffer, task, true);
  }
}
#endif

INLINE void operand_commit(const worker *self, operand_job mine, operand_transit *transit,
                           ring_slot slot) {
  if (!OPERAND_TRANSFER_HOLDS) return;
  OPERAND_UNROLL for (uint task = 0; task < OPERAND_TASKS; task++) {
    place base, delta;
    if (operand_find_line(mine, task, &base, &delta))
      operand_commit_line(transit, task, operand_buffer(self, slot), base, delta);
  }
}
