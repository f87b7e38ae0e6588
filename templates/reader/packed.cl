// A stage of packed blocks, which are decoded as the tile reads them.
INLINE OPERAND_READ_CODEC(line) operand_read_line(
    operand_stage stage, place base, place delta, bool guarded) {
  local const uchar *block =
      operand_address(stage, operand_in_bytes(base), operand_in_bytes(delta));
  const uint nth = along_of(base, !OPERAND_IS_LHS) % OPERAND_BLOCK_ELEMENTS |
                   along_of(delta, !OPERAND_IS_LHS) % OPERAND_BLOCK_ELEMENTS;
  const OPERAND_BLOCKS(line) line = OPERAND_BLOCKS(load)(block, nth, OPERAND_BLOCK_ALIGNMENT);
#if OPERAND_DECODES_TO_F16
  return OPERAND_BLOCKS(decode_to_f16)(line);
#elif OPERAND_DECODES_TO_BF16
  return OPERAND_BLOCKS(decode_to_bf16)(line);
#elif OPERAND_LEAVES_BLOCK_SCALES
  return OPERAND_READ_CODEC(encode)(OPERAND_BLOCKS(unscaled)(line));
#else
  return OPERAND_READ_CODEC(encode)(OPERAND_BLOCKS(decode)(line));
#endif
}
