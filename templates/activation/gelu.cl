// Through erfc, which keeps its accuracy for large negative x.
INLINE result_run activate(result_run x) {
  return x / 2 * erfc(x * -REAL(0.70710678118654752));
}
