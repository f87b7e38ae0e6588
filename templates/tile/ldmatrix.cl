// Loads a fragment with one ldmatrix: lanes 8w to 8w + 7 name the 16-byte slices of word w.
INLINE void operand_load_fragment(const worker *self, OPERAND_WORD *words, operand_stage stage,
                                  uint part, uint outer, place tile, bool guarded) {
  const place quarter = matrix_operand_place(0, self->lane / 8);
  const place slice = place_in_slice(self->lane % 8, 0, OPERAND_STAGE_COL_MAJOR);
  const place base = place_add(operand_place(outer, 0), place_add(quarter, slice));
  const uint from =
      shared_address(operand_address(stage, base, tile)) + part * (OPERAND_BUFFER_BYTES / 2);
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4"
#if OPERAND_STAGE_COL_MAJOR == OPERAND_IS_LHS
                   ".trans"
#endif
                   ".shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(from));
}
