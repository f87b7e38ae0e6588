// A stage of integers of 4 or 8 bits, which are widened two at a time. In the mantissa of a power of
// two, a code reads as their sum.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  local const uchar *from = operand_address(stage, operand_in_bytes(base), operand_in_bytes(delta));
  const uint pair = OPERAND_BLOCK_ELEMENTS == 1 ? pick_bytes(*(local const ushort *)from, 0, 0x4140)
                                                : *from * 0x1001U & 0xf000f;
  const uint excess = (OPERAND_WIDENS_UNDER + OPERAND_CODE_EXCESS) * 0x10001U;
  return as_ushort2(subtract_pair(pair ^ excess, excess, OPERAND_WIDENS_UNDER != 0x6400));
}
