// Fetches a line of whole-byte elements; those past the edge are zero.
INLINE OPERAND_GLOBAL(line) operand_fetch_codes(window line, bool guarded) {
  global const OPERAND_GLOBAL(bits) *from = (global const OPERAND_GLOBAL(bits) *)line.origin;
  const int count = operand_line_count(line, guarded);
  // A GPU would wait for each load at the end of its branch, so short lines take none at an edge.
  const bool is_piecewise = guarded && !ON_CPU && sizeof(OPERAND_GLOBAL(line)) <= 4;
  // A vector pointer gives one wide load; vload promises only the elements' alignment.
  if (count == OPERAND_LINE && !is_piecewise)
    return OPERAND_ALIGNMENT >= sizeof(OPERAND_GLOBAL(line))
               ? *(global const OPERAND_GLOBAL(line) *)from
               : LOAD_UNALIGNED(OPERAND_GLOBAL(line), OPERAND_LINE, from);
  OPERAND_GLOBAL(line) codes = 0;
  if (count > 0 || is_piecewise) {
    UNROLL_ON_GPU for (int i = 0; i < OPERAND_LINE; i++)
      if (i < count && (i < OPERAND_LINE - 1 || is_piecewise))
        PART(OPERAND_GLOBAL(bits), codes, i) = from[i];
  }
  return codes;
}
