// Fetches a line of whole-byte elements; those past the edge are zero.
INLINE OPERAND_GLOBAL(line) operand_fetch_codes(window line, bool guarded) {
  global const OPERAND_GLOBAL(bits) *from = (global const OPERAND_GLOBAL(bits) *)line.address;
  const int count = line_count(line, OPERAND_LINE, guarded);
#if ON_CPU
  if (count == OPERAND_LINE) return UNALIGNED(OPERAND_GLOBAL(line), from);
  OPERAND_GLOBAL(line) codes = 0;
  NO_UNROLL for (int i = 0; i < OPERAND_LINE - 1 && i < count; i++)
    PART(OPERAND_GLOBAL(bits), codes, i) = from[i];
#else
  // A GPU would wait for each load at the end of its branch, so short lines take none at an edge.
  const bool is_piecewise = guarded && sizeof(OPERAND_GLOBAL(line)) <= 4;
  if (count == OPERAND_LINE && !is_piecewise)
#if OPERAND_IS_READ_ONCE
    return REINTERPRET(OPERAND_LINE_STORAGE, OPERAND_LINE)(read_once(line.address));
#else
    // A vector pointer gives one wide load; vload promises only the elements' alignment.
    return OPERAND_ALIGNMENT >= sizeof(OPERAND_GLOBAL(line))
               ? *(global const OPERAND_GLOBAL(line) *)from
               : JOIN(vload, OPERAND_LINE)(0, from);
#endif
  OPERAND_GLOBAL(line) codes = 0;
  if (count > 0 || is_piecewise) {
    UNROLL for (int i = 0; i < OPERAND_LINE; i++)
      if (i < count && (i < OPERAND_LINE - 1 || is_piecewise))
        PART(OPERAND_GLOBAL(bits), codes, i) = from[i];
  }
#endif
  return codes;
}
