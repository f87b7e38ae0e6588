INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
  return logistic_share(x, x * -REAL(1.4426950408889634));
}
