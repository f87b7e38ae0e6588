// Through registers: issue fetches, and commit converts and stores, with multiplies in between.
typedef struct {
  operand_raw lines[OPERAND_TASKS];
} operand_transit;

INLINE void operand_issue_line(operand_transit *transit, uint task, window line,
    operand_stage stage, place base, place delta, bool guarded) {
  transit->lines[task] = operand_fetch(line, guarded);
}

INLINE void operand_commit_line(operand_transit *transit, uint task, operand_stage stage,
    place base, place delta) {
  operand_store_line(stage, base, delta, operand_to_stage(transit->lines[task]));
}
