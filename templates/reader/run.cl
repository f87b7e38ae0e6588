// Tiles read runs of neighbouring elements, as the type of the sums.
#if OPERAND_READS_WHOLE_RUNS
#define operand_read_bits operand_read_line
#else
// A run lies along k or across it, whichever way the stage lies. `base` is aligned to the reads.
INLINE OPERAND_RUN_CODEC(line) operand_read_bits(
    operand_stage stage, place base, place delta, bool guarded) {
  const bool runs_down = OPERAND_RUN_IS_ALONG_K != OPERAND_IS_LHS;
  OPERAND_RUN_CODEC(line) run;
  OPERAND_READ_CODEC(line) line = 0;
  UNROLL for (uint i = 0; i < OPERAND_RUN; i++) {
    const place at = place_add(delta, place_in_slice(0, i, runs_down));
    const uint along = along_of(at, OPERAND_STAGE_COL_MAJOR), skew = along % OPERAND_READ;
    const place start = place_in_slice(slice_of(at, OPERAND_STAGE_COL_MAJOR), along - skew,
                                       OPERAND_STAGE_COL_MAJOR);
    if (i == 0 || skew == 0 || runs_down != OPERAND_STAGE_COL_MAJOR)
      line = operand_read_line(stage, base, start, guarded);
    PART(OPERAND_RUN_CODEC(bits), run, i) = PART(OPERAND_RUN_CODEC(bits), line, skew);
  }
  return run;
}

#endif
#if OPERAND_HOLDS_SUM_TYPE
#define operand_read_run operand_read_bits
#else
INLINE VECTOR(SUM, OPERAND_RUN) operand_read_run(
    operand_stage stage, place base, place delta, bool guarded) {
  return CONVERT(SUM, OPERAND_RUN)(
      OPERAND_RUN_CODEC(decode)(operand_read_bits(stage, base, delta, guarded)));
}
#endif
