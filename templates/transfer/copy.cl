// Line by line, for a unit with more lines than its registers can hold: issue does it all.
typedef uint operand_transit;

INLINE void operand_issue_line(operand_transit *transit, uint task, window line,
    operand_stage stage, place base, place delta, bool guarded) {
  // A CPU's own prefetcher does not follow the jump from slice to slice.
  prefetch_line(line.address + (1 + 1024 / OPERAND_SLICE_LENGTH) * line.pitch);
  operand_store_line(stage, base, delta, operand_to_stage(operand_fetch(line, guarded)));
}
