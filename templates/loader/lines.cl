// A loader that moves lines: its walk picks them, and its transfer moves them.
INLINE place operand_line_of(uint unit, uint task) {
  const walk_step step = OPERAND_WALK(step)(OPERAND_WALK_SHAPE, unit, task);
  const place tile = OPERAND_WALK_ORDER(to_row_col)(OPERAND_WALK_SHAPE.stage, step.tile);
  return line_place(OPERAND_WALK_SHAPE, tile, step.line);
}

// Gives the task's line as base + delta, if the unit has one.
INLINE bool operand_find_line(uint unit, uint task, place *base, place *delta) {
#if OPERAND_WALK_IS_REGULAR
  // The delta is the same for every unit, so all tasks share one address and differ by constants.
  *base = operand_line_of(unit, 0);
  *delta = operand_line_of(0, task);
#else
  *base = operand_line_of(unit, task);
  *delta = place_at(0, 0);
#endif
  return OPERAND_WALK(step)(OPERAND_WALK_SHAPE, unit, task).exists;
}

INLINE void operand_execute_task(uint unit, operand_transit *transit, window view,
    operand_stage stage, uint task, bool guarded) {
  place base, delta;
  if (!operand_find_line(unit, task, &base, &delta)) return;
#if OPERAND_REALIGNS
  // The line starts at the multiple of 16 bytes before, in memory and in the stage. Every eighth
  // slice has the same skew, so tasks share this work.
  const uint slice = slice_of(place_add(base, delta), OPERAND_COL_MAJOR) % 8, skew = operand_skew_of(view, slice);
  if (along_of(place_add(base, delta), OPERAND_COL_MAJOR) >= OPERAND_STAGE_DEPTH + OPERAND_GREATEST_SKEW) return;
  stage += operand_shift_of(view, slice) - (int)skew;
  view.address -= skew;
  view.along_left += skew;
#endif
  operand_issue_line(transit, task, operand_move(operand_move(view, base), delta), stage, base, delta, guarded);
}

// Structs stay in a GPU's registers only if unrolled loops have literal bounds.
INLINE void operand_issue(const worker *self, operand_transit *transit, window view,
    ring_slot slot, share tasks) {
#if OPERAND_LASTS_ROUND
  // The round's first stage has brought the blocks.
  if (slot.buffer) return;
#endif
#if OPERAND_REALIGNS
  const operand_stage stage = operand_stage_of(self, view, slot) - operand_shift_of(view, self->lane / 4);
#else
  const operand_stage stage = operand_stage_of(self, view, slot);
#endif
  const uint first = OPERAND_TASKS * tasks.part / tasks.parts;
  const uint end = OPERAND_TASKS * (tasks.part + 1) / tasks.parts;
#if OPERAND_IS_COMPLEX && OPERAND_MASKS_LINES || OPERAND_REALIGNS
  // Tasks are so many that their distances would spill, if the compiler worked them out only once.
  view.pitch = as_if_new(view.pitch);
#endif
  // Tasks that are spread between multiplies must not branch.
  if (tasks.are_interior || (tasks.parts == 1 && operand_covers_stage(view))) {
    OPERAND_UNROLL for (uint task = 0; task < OPERAND_TASKS; task++)
      if (task >= first && task < end)
        operand_execute_task(load_unit(self), transit, view, stage, task, false);
  } else {
    OPERAND_UNROLL for (uint task = 0; task < OPERAND_TASKS; task++)
      if (task >= first && task < end)
        operand_execute_task(load_unit(self), transit, view, stage, task, true);
  }
}

INLINE void operand_commit(const worker *self, operand_transit *transit, window view,
    ring_slot slot) {
#if OPERAND_HOLDS_LINES
  OPERAND_UNROLL for (uint task = 0; task < OPERAND_TASKS; task++) {
    place base, delta;
    if (operand_find_line(load_unit(self), task, &base, &delta))
      operand_commit_line(transit, task, operand_stage_of(self, view, slot), base, delta);
  }
#endif
}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot) {}
