// NaN stays NaN.
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
  const VECTOR(RESULT, SUM_RUN) zero = 0;
  return x < zero ? zero : x;
}
