// A stage of the very elements that the tile multiplies.
INLINE VECTOR(OPERAND_STAGE_BITS, OPERAND_READ)
    operand_read_line(operand_stage stage, place base, place delta, bool guarded) {
  return *(local const VECTOR(OPERAND_STAGE_BITS, OPERAND_READ) *)operand_address(stage, base,
                                                                                  delta);
}
