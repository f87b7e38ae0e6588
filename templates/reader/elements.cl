// A stage of the very elements that the tile multiplies.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  return *(local const OPERAND_READ_CODEC(line) *)operand_address(stage, base, delta);
}
