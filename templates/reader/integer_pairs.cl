// A stage of integers of 2, 4 or 8 bits, which are widened two at a time. In the mantissa of a power
// of two, a code reads as their sum.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  enum { BITS = 8 / OPERAND_BLOCK_ELEMENTS, IS_BF16 = OPERAND_WIDENS_UNDER != 0x6400 };
  local const uchar *from = operand_address(stage, operand_in_bytes(base), operand_in_bytes(delta));
  const uint pair = BITS == 8 ? pick_bytes(*(local const ushort *)from, 0, 0x4140)
                              : *from * (1 + (0x10000U >> BITS));
  // A byte's second pair stays where it is, under a smaller power.
  const uint shift = along_of(place_add(base, delta), !OPERAND_IS_LHS) % OPERAND_BLOCK_ELEMENTS / 2 * 4;
  const uint power = OPERAND_WIDENS_UNDER - (shift << (IS_BF16 ? 7 : 10));
  const uint excess = in_register((power + (OPERAND_CODE_EXCESS << shift)) * 0x10001U);
  const uint codes = BITS == 8 ? pair : pair & ((1 << BITS) - 1) * 0x10001U << shift;
  return as_ushort2(subtract_pair(codes ^ excess, excess, IS_BF16));
}
