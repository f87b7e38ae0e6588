// What is still to be done to the nth word of a fragment, once it is loaded.
INLINE void operand_amend_word(const worker *self, OPERAND_WORD *word, uint nth, stage_pair from) {
#if OPERAND_LEAVES_SIGNS
  // A tile starts at an even place both ways.
  const place at = matrix_operand_place(self->lane, nth);
  PART(uint, *word, sizeof(OPERAND_WORD) / 4 - 1) ^=
      part_signs(self->sizes, slice_of(at, OPERAND_COL_MAJOR), along_of(at, OPERAND_COL_MAJOR)) << 31;
#endif
#if OPERAND_LEAVES_ROUNDING
  *word = as_uint(carry_to_tf32(as_float(*word)));
#elif OPERAND_SUMS_TAKE_ZERO_POINTS
  if (from.is_of_ones) *word = (OPERAND_WORD)ONES;
#endif
}
