// (1 + tanh(y)) / 2 is the logistic function of 2 y. The constants include log2(e).
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
  return logistic_share(x, x * (x * x * -REAL(0.1029432395800235) - REAL(2.302208198144325)));
}
