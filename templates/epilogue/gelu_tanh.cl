// (1 + tanh(y)) / 2 is the logistic function of 2 y.
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
  const RESULT linear = REAL(1.5957691216057307) * LOGISTIC_SCALE, cubic = REAL(0.044715) * linear;
  return logistic_share(x, x * (x * x * cubic + linear));
}
