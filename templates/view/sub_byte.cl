// Fetches a line of elements that share bytes, the first in the lowest bits.
INLINE OPERAND_GLOBAL(line) operand_fetch_codes(window line, bool guarded) {
  enum { BITS = 8 / OPERAND_BLOCK_ELEMENTS, BYTES = (OPERAND_LINE * BITS + 7) / 8 };
  const int count = line_count(line, OPERAND_LINE, guarded);
  if (count == OPERAND_LINE && OPERAND_ALIGNMENT >= BYTES && BYTES >= 4)
    return BYTES == 8 ? *(global const ulong *)line.address : *(global const uint *)line.address;
  OPERAND_GLOBAL(line) codes = 0;
  UNROLL for (int i = 0; i < BYTES; i++)
    if (i * OPERAND_BLOCK_ELEMENTS < count) codes |= (OPERAND_GLOBAL(line))line.address[i] << 8 * i;
  codes >>= line.phase * BITS;
  return count == OPERAND_LINE ? codes : codes & (((OPERAND_GLOBAL(line))1 << count * BITS) - 1);
}
