// Fetches one element, or zero past the edge.
INLINE OPERAND_GLOBAL(line) operand_fetch_codes(window line, bool guarded) {
  return line_count(line, 1, guarded) ? *(global const OPERAND_GLOBAL(line) *)line.address : 0;
}
