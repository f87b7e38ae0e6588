// The mma tile's instruction, once for each half.
INLINE void matrix_multiply(const worker *self, VECTOR(MATRIX_SUM, SUM_RUN) *sums,
                            const LHS_WORD *lhs, const RHS_WORD *rhs) {
  UNROLL for (uint side = 0; side < 2; side++) {
    MATRIX_SUM d[4] = {sums[2 * side].x, sums[2 * side].y, sums[2 * side + 1].x,
                       sums[2 * side + 1].y};
    multiply_eight_columns(d, lhs, rhs + 2 * side);
    sums[2 * side] = (VECTOR(MATRIX_SUM, 2))(d[0], d[1]);
    sums[2 * side + 1] = (VECTOR(MATRIX_SUM, 2))(d[2], d[3]);
  }
}
