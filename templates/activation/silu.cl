INLINE result_run activate(result_run x) { return x / (1 + exp(-x)); }
