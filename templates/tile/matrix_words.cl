// Loads a fragment a word at a time. A word is a run of elements along k.
INLINE void operand_load_fragment(const worker *self, OPERAND_WORD *words, operand_stage stage,
    uint part, place origin, place tile, bool guarded) {
#if SPLITS_TO_TF32
  stage += part * (OPERAND_BUFFER_BYTES / 2);
#endif
  const place base = place_add(origin, matrix_operand_place(self->lane, 0));
  UNROLL for (uint word = 0; word < OPERAND_WORDS; word++) {
    const place delta = place_add(tile, matrix_operand_place(0, word));
    words[word] = JOIN(as_, OPERAND_WORD)(operand_read_bits(stage, base, delta, guarded));
  }
}
