INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
  return logistic_share(x, x * LOGISTIC_SCALE);
}
