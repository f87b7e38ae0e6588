// From sums to the output's elements: activation(alpha * sums + beta * C + bias).
#if HAS_EPILOGUE_SOURCE
RESULT tilewright_epilogue(RESULT value, uint row, uint col);

#endif
INLINE OUT(line) finish_run(
    const worker *self, output run, sum_run sums, bool reads_c, bool guarded) {
  const int count = run_count(run, guarded);
  VECTOR(RESULT, SUM_RUN) values = self->alpha * CONVERT(RESULT, SUM_RUN)(sums);
  if (reads_c) values += self->beta * c_read_added(run.c, OUT_COL_MAJOR ? run.c_pitch : 1, count);
#if HAS_BIAS
  values += bias_read_added(run.bias, BIAS_PER_COL, count);
#endif
#if HAS_ACTIVATION
  values = activate(values);
#endif
#if HAS_EPILOGUE_SOURCE
  UNROLL_ON_GPU for (int i = 0; i < SUM_RUN; i++) {
    const place at = place_in_slice(run.at.row, run.at.col + i, SWAPPED);
    RESULT *value = &PART(RESULT, values, i);
    if (i < count && !self->sizes->skips_epilogue)
      *value = tilewright_epilogue(*value, at.row, at.col);
  }
#endif
  return OUT(encode)(values);
}
