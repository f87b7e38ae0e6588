// What activations are made of. In f32 each is good to a few units in the last place.
typedef VECTOR(RESULT, SUM_RUN) results;

INLINE results power_of_two(results x) {
#if USES_PTX && !RESULT_IS_F64
  UNROLL for (uint i = 0; i < SUM_RUN; i++) PART(float, x, i) = quick_exp2(PART(float, x, i));
  return x;
#else
  return exp2(x);
#endif
}

// x / (1 + 2^power)
INLINE results logistic_share(results x, results power) {
  results whole = 1 + power_of_two(power);
#if USES_PTX && !RESULT_IS_F64
  UNROLL for (uint i = 0; i < SUM_RUN; i++)
    PART(float, x, i) *= quick_reciprocal(PART(float, whole, i));
  return x;
#else
  return x / whole;
#endif
}
