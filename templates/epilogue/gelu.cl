// Through erfc, which keeps its accuracy for large negative x.
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
  return x / 2 * erfc(x * -REAL(0.70710678118654752));
}
