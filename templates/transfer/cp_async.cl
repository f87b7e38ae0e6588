// By cp.async, which masks what lies past an edge, so that edges need no branch. The
// synchronisation slot waits for the lines to land.
typedef uint operand_transit;

INLINE void operand_issue_line(operand_transit *transit, uint task, window line,
    operand_stage stage, place base, place delta, bool guarded) {
  const uint bytes = line_count(line, OPERAND_LINE, guarded) * OPERAND_ELEMENT_BYTES;
  const uint to = shared_address(operand_address(stage, base, delta));
#if OPERAND_IS_COMPLEX
  line.address = operand_part_address(line);
#endif
#if OPERAND_SKIPS_FIRST_CACHE
  copy_16_bytes(to, line.address, bytes);
#else
  COPY_THROUGH_CACHE(to, line.address, bytes, OPERAND_LINE_BYTES);
#endif
}
