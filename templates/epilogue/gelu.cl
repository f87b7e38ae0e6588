// x times the normal distribution's share below x.
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
#if RESULT_IS_F64
  return x / 2 * erfc(x * -REAL(0.70710678118654752));
#else
  // That is relu, less |x| times the tail beyond |x|. A minimax fit of the tail's logarithm gives it
  // within 1e-6, and it is 0 by 16. This form of relu is NaN at -infinity, as the formula is.
  const results relu = fma(x, (results)0.5f, 0.5f * fabs(x)), size = fmin(fabs(x), 16.0f);
  results power = fma(size, (results)-4.72886871e-4f, (results)7.15786635e-3f);
  power = fma(size, power, (results)-5.21608066e-2f);
  power = fma(size, power, (results)-0.459513589f);
  power = fma(size, power, (results)-1.15103489f);
  power = fma(size, power, (results)-1.00000226f);
  return fma(-size, base_to_the(power), relu);
#endif
}
