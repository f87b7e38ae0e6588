// Tiles read runs: OPERAND_RUN neighbouring elements, along k or across it, whichever way the stage
// lies. `base` is aligned to the stage's lines.
typedef VECTOR(SUM, OPERAND_RUN) operand_run;

INLINE OPERAND_RUN_CODEC(line)
    operand_read_bits(operand_stage stage, place base, place delta, bool guarded) {
  const bool runs_down = OPERAND_RUN_IS_ALONG_K != OPERAND_IS_LHS;
#if OPERAND_READ == OPERAND_RUN
  if (runs_down == OPERAND_STAGE_COL_MAJOR || OPERAND_RUN == 1) {
    if (along_of(delta, OPERAND_STAGE_COL_MAJOR) % OPERAND_READ == 0)
      return operand_read_line(stage, base, delta, guarded);
  }
#endif
  OPERAND_RUN_CODEC(line) run;
  VECTOR(OPERAND_STAGE_BITS, OPERAND_READ) line = 0;
  UNROLL for (uint i = 0; i < OPERAND_RUN; i++) {
    const place at = place_add(delta, place_in_slice(0, i, runs_down));
    const uint along = along_of(at, OPERAND_STAGE_COL_MAJOR), skew = along % OPERAND_READ;
    const place start = place_in_slice(slice_of(at, OPERAND_STAGE_COL_MAJOR), along - skew,
                                       OPERAND_STAGE_COL_MAJOR);
    if (i == 0 || skew == 0 || runs_down != OPERAND_STAGE_COL_MAJOR)
      line = operand_read_line(stage, base, start, guarded);
    PART(OPERAND_STAGE_BITS, run, i) = PART(OPERAND_STAGE_BITS, line, skew);
  }
  return run;
}

INLINE operand_run operand_read_run(operand_stage stage, place base, place delta, bool guarded) {
  return CONVERT(SUM, OPERAND_RUN)(
      OPERAND_RUN_CODEC(decode)(operand_read_bits(stage, base, delta, guarded)));
}
