// What is still to be done to a word of a fragment, once it is loaded.
INLINE void operand_amend_word(OPERAND_WORD *word, stage_pair from) {
#if OPERAND_LEAVES_ROUNDING
  *word = as_uint(carry_to_tf32(as_float(*word)));
#elif OPERAND_SUMS_TAKE_ZERO_POINTS
  if (from.is_of_ones) *word = (OPERAND_WORD)ONES;
#endif
}
