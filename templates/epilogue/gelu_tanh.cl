// (1 + tanh(y)) / 2 is the logistic function of 2 y.
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
  return x / (1 + exp(-REAL(1.5957691216057307) * (x + REAL(0.044715) * x * x * x)));
}
