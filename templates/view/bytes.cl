// Blocks that stay packed in the stage are copied as bytes, so their window counts k in bytes.
INLINE place operand_in_bytes(place at) {
  const uint outer = slice_of(at, !OPERAND_IS_LHS), k = along_of(at, !OPERAND_IS_LHS);
  return operand_place(outer, k / OPERAND_BLOCK_ELEMENTS * OPERAND_BLOCK_BYTES);
}
