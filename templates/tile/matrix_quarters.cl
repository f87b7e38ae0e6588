// Loads a fragment of four words at once, each from a quarter of the tile.
INLINE void operand_load_fragment(const worker *self, OPERAND_WORD *words, operand_stage stage,
    uint part, place origin, place tile, bool guarded) {
  const place quarter = matrix_operand_place(0, self->lane / 8);
  const place slice = place_in_slice(self->lane % 8, 0, OPERAND_STAGE_COL_MAJOR);
  const place base = place_add(origin, place_add(quarter, slice));
  const uint from =
      shared_address(operand_address(stage, base, tile)) + part * (OPERAND_BUFFER_BYTES / 2);
#if OPERAND_STAGE_COL_MAJOR == OPERAND_IS_LHS
  LOAD_QUARTERS(".trans", words, from);
#else
  LOAD_QUARTERS("", words, from);
#endif
}
