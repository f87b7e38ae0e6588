// A stage of bytes, or of codes that share bytes, which are widened as the tile reads them.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  enum { BITS = 8 / OPERAND_BLOCK_ELEMENTS };
  local const uchar *from = operand_address(stage, operand_in_bytes(base), operand_in_bytes(delta));
#if OPERAND_WIDENS_UNDER
  // A code in the mantissa of that power of two reads as their sum.
  const uint pair = BITS == 8 ? pick_bytes(*(local const ushort *)from, 0, 0x4140)
                              : *from * 0x1001U & 0xf000f;
  const uint excess = (OPERAND_WIDENS_UNDER + OPERAND_CODE_EXCESS) * 0x10001U;
  return as_ushort2(subtract_pair(pair ^ excess, excess, OPERAND_WIDENS_UNDER != 0x6400));
#elif OPERAND_BLOCK_ELEMENTS > 1
  OPERAND_BLOCKS(line) codes = 0;
  UNROLL for (uint i = 0; i * 8 < OPERAND_READ * BITS; i++)
    codes |= (OPERAND_BLOCKS(line))from[i] << 8 * i;
  codes >>= along_of(place_add(base, delta), !OPERAND_IS_LHS) % OPERAND_BLOCK_ELEMENTS * BITS;
  return OPERAND_READ_CODEC(encode)(OPERAND_BLOCKS(decode)(codes));
#else
  return OPERAND_READ_CODEC(encode)(OPERAND_BLOCKS(decode)(*(local const OPERAND_BLOCKS(line) *)from));
#endif
}
