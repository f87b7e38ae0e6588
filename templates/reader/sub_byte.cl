// A stage of codes that share bytes, which are widened as the tile reads them.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  enum { BITS = 8 / OPERAND_BLOCK_ELEMENTS };
  local const uchar *from = operand_address(stage, operand_in_bytes(base), operand_in_bytes(delta));
  OPERAND_BLOCKS(line) codes = 0;
  UNROLL for (uint i = 0; i * 8 < OPERAND_READ * BITS; i++)
    codes |= (OPERAND_BLOCKS(line))from[i] << 8 * i;
  codes >>= along_of(place_add(base, delta), !OPERAND_IS_LHS) % OPERAND_BLOCK_ELEMENTS * BITS;
  return OPERAND_READ_CODEC(encode)(OPERAND_BLOCKS(decode)(codes));
}
