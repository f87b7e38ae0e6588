// From sums to the output's elements: activation(alpha * sums + beta * C + bias).
#if HAS_ARGUMENTS
RESULT tilewright_epilogue(RESULT value, uint row, uint col, ARGUMENT_TYPES);

#elif HAS_EPILOGUE_SOURCE
RESULT tilewright_epilogue(RESULT value, uint row, uint col);

#endif
INLINE OUT(line) finish_run(
    const worker *self, output run, sum_run sums, bool reads_c, bool guarded) {
  const int count = run_count(run, guarded);
  VECTOR(RESULT, SUM_RUN) values = CONVERT(RESULT, SUM_RUN)(sums);
#if LHS_SCALES_AT_END
  values *= lhs_end_scales(self, run.matrix, run.at);
#endif
#if RHS_SCALES_AT_END
  values *= rhs_end_scales(self, run.matrix, run.at);
#endif
#if HAS_ALPHAS
  values = run.alpha != 0 ? run.alpha * values : 0;
#endif
#if HAS_BIAS
  values = self->alpha * values + bias_read_added(run.bias, BIAS_PER_COL, count);
#else
  values *= self->alpha;
#endif
#if HAS_BETAS
  if (reads_c) {
    const VECTOR(RESULT, SUM_RUN) old = c_read_added(run.c, OUT_COL_MAJOR ? run.c_pitch : 1, count);
    values += run.beta != 0 ? run.beta * old : 0;
  }
#else
  if (reads_c) values += self->beta * c_read_added(run.c, OUT_COL_MAJOR ? run.c_pitch : 1, count);
#endif
#if HAS_ACTIVATION
  values = activate(values);
#endif
#if HAS_ARRAYS
  VECTOR(RESULT, SUM_RUN) arrays[] = {READ_ARRAYS};
#endif
#if HAS_EPILOGUE_SOURCE
  UNROLL_ON_GPU for (int i = 0; i < SUM_RUN; i++) {
    const place at = place_in_slice(self->sizes->first_row + run.at.row,
                                    self->sizes->first_col + run.at.col + i, SWAPPED);
    RESULT *value = &PART(RESULT, values, i);
    if (i < count && !self->sizes->skips_epilogue)
#if HAS_ARGUMENTS
      *value = tilewright_epilogue(*value, at.row, at.col, ARGUMENTS);
#else
      *value = tilewright_epilogue(*value, at.row, at.col);
#endif
  }
#endif
  return OUT(encode)(values);
}
