// Reads `count` elements, `step` apart, that go with a run.
INLINE VECTOR(RESULT, SUM_RUN) operand_read_added(
    global const OPERAND(bits) *from, ulong step, int count) {
  OPERAND(line) line = 0;
  if (count == SUM_RUN && OPERAND_RUNS_ARE_CONTIGUOUS) {
#if OPERAND_RUNS_ARE_ALIGNED
    line = *(global const OPERAND(line) *)from;
#elif ON_CPU
    line = UNALIGNED(OPERAND(line), from);
#else
    line = JOIN(vload, SUM_RUN)(0, from);
#endif
  } else if (count > 0) {
    UNROLL_ON_GPU for (int i = 0; i < SUM_RUN; i++)
      if (i < count) PART(OPERAND(bits), line, i) = from[i * step];
  }
  return CONVERT(RESULT, SUM_RUN)(OPERAND(decode)(line));
}
