// Fetches a line of a packed block, with its scales. k is whole blocks, so no line is cut short.
INLINE OPERAND_GLOBAL(line) operand_fetch_codes(window line, bool guarded) {
  const bool exists = operand_line_count(line, guarded) > 0;
  return OPERAND_GLOBAL(load)(line.origin, line.phase, exists ? OPERAND_ALIGNMENT : 0);
}
