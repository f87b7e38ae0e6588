// A stage of e2m1, whose bytes are widened whole. With its point in the same place, a code is a
// 16-bit float that is too small by a power of two.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  enum { IS_BF16 = OPERAND_WIDENS_UNDER != 0x6400, SHIFT = IS_BF16 ? 6 : 9 };
  const uint codes = *operand_address(stage, operand_in_bytes(base), operand_in_bytes(delta));
  const uint pair = (codes * (0x1001U << SHIFT) & 0x70007U << SHIFT) | (codes * 0x1001000U & 0x80008000U);
  return as_ushort2(multiply_pair(pair, IS_BF16 ? 0x7e807e80 : 0x74007400, IS_BF16));
}
