// A stage of bytes, which are widened as the tile reads them.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  local const uchar *from = operand_address(stage, base, delta);
  return OPERAND_READ_CODEC(encode)(OPERAND_BLOCKS(decode)(*(local const OPERAND_BLOCKS(line) *)from));
}
