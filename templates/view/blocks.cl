// Fetches a line of a packed block, with its scales. k is whole blocks, so no line is cut short.
INLINE OPERAND_GLOBAL(line) operand_fetch_codes(window line, bool guarded) {
  const bool exists = line_count(line, OPERAND_LINE, guarded) > 0;
  return OPERAND_GLOBAL(load)(line.address, line.phase, exists ? OPERAND_ALIGNMENT : 0);
}
