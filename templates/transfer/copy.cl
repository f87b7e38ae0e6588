// Line by line, for a unit with more lines than its registers can hold: issue does it all.
typedef uint operand_transit;

INLINE void operand_issue_line(operand_transit *transit, uint task, window line,
                               local uchar *buffer, place base, place delta, bool guarded) {
  // A CPU's own prefetcher does not follow the jump from slice to slice.
  PREFETCH(line.origin + (1 + 1024 / OPERAND_SLICE_LENGTH) * line.pitch);
  operand_store_line(buffer, base, delta, operand_to_stage(operand_fetch(line, guarded)));
}

INLINE void operand_commit_line(operand_transit *transit, uint task, local uchar *buffer,
                                place base, place delta) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot,
                         bool issued) {}
