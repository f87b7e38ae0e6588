// A stage of packed blocks. Loaders see it as plain bytes, and it is decoded as the tile reads it.
INLINE VECTOR(OPERAND_STAGE_BITS, OPERAND_READ)
    operand_read_line(operand_stage stage, place base, place delta, bool guarded) {
  const uint base_k = along_of(base, !OPERAND_IS_LHS), delta_k = along_of(delta, !OPERAND_IS_LHS);
  local const uchar *block =
      operand_address(stage, operand_place(slice_of(base, !OPERAND_IS_LHS), OPERAND_STORED(base_k)),
                      operand_place(slice_of(delta, !OPERAND_IS_LHS), OPERAND_STORED(delta_k)));
  const uint nth = base_k % OPERAND_PACKED_ELEMENTS | delta_k % OPERAND_PACKED_ELEMENTS;
  const OPERAND_PACKED(line) line = OPERAND_PACKED(load)(block, nth, OPERAND_PACKED_ALIGNMENT);
#if OPERAND_DECODES_TO_F16
  return OPERAND_PACKED(decode_to_f16)(line);
#else
  return OPERAND_DECODED(encode)(OPERAND_PACKED(decode)(line));
#endif
}
