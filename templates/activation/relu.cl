// NaN stays NaN.
INLINE result_run activate(result_run x) { return x < (result_run)0 ? (result_run)0 : x; }
