// alpha * sums + beta * C + bias, where a run is whole complex numbers.
INLINE results times_complex(results x, VECTOR(RESULT, 2) factor) {
  results turned;
  UNROLL for (uint i = 0; i < SUM_RUN; i++)
    PART(RESULT, turned, i) = i % 2 ? PART(RESULT, x, i - 1) : -PART(RESULT, x, i + 1);
  // As in BLAS, a factor of 0 hides even a NaN.
  if (factor.y == 0) return factor.x != 0 ? factor.x * x : 0;
  return factor.x * x + factor.y * turned;
}

INLINE OUT(line) finish_run(
    const worker *self, output run, sum_run sums, bool reads_c, bool guarded) {
  const int count = run_count(run, guarded);
#if HAS_ALPHAS
  const VECTOR(RESULT, 2) alpha = run.alpha;
#else
  const VECTOR(RESULT, 2) alpha = {scalar_at(self, COMPLEX_AT + 1), scalar_at(self, COMPLEX_AT + 2)};
#endif
#if HAS_BETAS
  const VECTOR(RESULT, 2) beta = run.beta;
#else
  const VECTOR(RESULT, 2) beta = {scalar_at(self, COMPLEX_AT + 3), scalar_at(self, COMPLEX_AT + 4)};
#endif
  results values = self->alpha != 0 ? times_complex(sums, alpha) : 0;
#if HAS_BIAS && BIAS_PER_COL
  values += bias_read_added(run.bias, 1, count);
#elif HAS_BIAS
  UNROLL for (uint i = 0; i < SUM_RUN; i++) PART(RESULT, values, i) += count > 0 ? run.bias[i % 2] : 0;
#endif
  if (reads_c) values += times_complex(c_read_added(run.c, 1, count), beta);
  return OUT(encode)(values);
}
