// cp.async: straight from global to local memory. It reads only the bytes that it is told to and
// writes zeros for the rest, so that edges need no branch. Pipelines commit and wait by groups.
typedef uint operand_transit;

INLINE void operand_issue_line(operand_transit *transit, uint task, window line,
                               local uchar *buffer, place base, place delta, bool guarded) {
  const uint bytes = operand_line_count(line, guarded) * OPERAND_STAGE_BYTES;
  const uint to = shared_address(operand_address(buffer, base, delta));
#if OPERAND_LINE * OPERAND_STAGE_BYTES == 16
  __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                   :: "r"(to), "l"(line.origin), "r"(bytes));
#else
  __asm__ volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(to), "l"(line.origin),
                   "r"(bytes), "n"(OPERAND_LINE * OPERAND_STAGE_BYTES));
#endif
}

INLINE void operand_commit_line(operand_transit *transit, uint task, local uchar *buffer,
                                place base, place delta) {}

INLINE void operand_wait(const worker *self, operand_transit *transit, ring_slot slot,
                         bool issued) {}
