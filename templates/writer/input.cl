// Reads `count` elements, `step` apart, that the epilogue adds to a run.
INLINE result_run operand_read_added(global const OPERAND(bits) *from, ulong step, int count) {
  OPERAND(line) line = 0;
  if (count == SUM_RUN && OPERAND_RUN_IS_CONTIGUOUS) {
    line = OPERAND_ALIGNMENT >= sizeof line ? *(global const OPERAND(line) *)from
                                            : LOAD_UNALIGNED(OPERAND(line), SUM_RUN, from);
  } else if (count > 0) {
    UNROLL_ON_GPU for (int i = 0; i < SUM_RUN; i++)
      if (i < count) PART(OPERAND(bits), line, i) = from[i * step];
  }
  return CONVERT(RESULT, SUM_RUN)(OPERAND(decode)(line));
}
