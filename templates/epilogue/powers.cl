// What activations are made of. In f32 each is good to a few units in the last place.
typedef VECTOR(RESULT, SUM_RUN) results;

// The base is 2, which costs least. In f64 it is e, since a product with log2(e) would be rounded.
#if RESULT_IS_F64
#define LOG_OF_E 1
#else
#define LOG_OF_E 1.442695041f
#endif

INLINE results base_to_the(results x) {
#if RESULT_IS_F64
  return exp(x);
#elif USES_PTX
  UNROLL for (uint i = 0; i < SUM_RUN; i++) PART(float, x, i) = quick_exp2(PART(float, x, i));
  return x;
#else
  return exp2(x);
#endif
}

// x / (1 + e^-y), where `scaled` is LOGISTIC_SCALE * y.
#if USES_PTX_PAIRS && RESULTS_ARE_COARSE
#define LOGISTIC_SCALE 0.5f

// One special function in place of two. It has 16 good bits, which is enough for such an output.
INLINE results logistic_share(results x, results scaled) {
  UNROLL for (uint i = 0; i < SUM_RUN; i++)
    PART(float, scaled, i) = quick_tanh(PART(float, scaled, i));
  return fma(0.5f * x, scaled, 0.5f * x);
}
#else
#define LOGISTIC_SCALE (-LOG_OF_E)

INLINE results logistic_share(results x, results scaled) {
  results whole = 1 + base_to_the(scaled);
#if USES_PTX && !RESULT_IS_F64
  UNROLL for (uint i = 0; i < SUM_RUN; i++)
    PART(float, x, i) *= quick_reciprocal(PART(float, whole, i));
  return x;
#else
  return x / whole;
#endif
}
#endif
