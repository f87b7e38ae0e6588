// x times the normal distribution's share below x.
INLINE VECTOR(RESULT, SUM_RUN) activate(VECTOR(RESULT, SUM_RUN) x) {
#if RESULT_IS_F64
  return x / 2 * erfc(x * -REAL(0.70710678118654752));
#else
  // A minimax fit of the logarithm gives the tail beyond |x|, and falls without end.
  const results size = fabs(x);
#if USES_PTX_PAIRS && RESULTS_HAVE_8_BITS
  // It is within 2^-9 of the tail, or within 4e-6.
  results power = MAY_FUSE(size, (results)-2.124196e-2f, (results)-0.50975885f);
  power = MAY_FUSE(size, power, (results)-1.12345611f);
  power = MAY_FUSE(size, power, (results)-1.00239952f);
#else
  // It is within 1e-6.
  results power = MAY_FUSE(size, (results)-4.72886871e-4f, (results)7.15786635e-3f);
  power = MAY_FUSE(size, power, (results)-5.21608066e-2f);
  power = MAY_FUSE(size, power, (results)-0.459513589f);
  power = MAY_FUSE(size, power, (results)-1.15103489f);
  power = MAY_FUSE(size, power, (results)-1.00000226f);
#endif
  return MAY_FUSE(size, 0.5f - base_to_the(power), 0.5f * x);
#endif
}
