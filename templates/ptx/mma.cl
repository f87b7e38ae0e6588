// NVIDIA's mma.sync. Each half of the tile is one m16n8.
INLINE void matrix_multiply(const worker *self, VECTOR(MATRIX_SUM, SUM_RUN) *sums,
                            const LHS_WORD *lhs, const RHS_WORD *rhs) {
  UNROLL for (uint side = 0; side < 2; side++) {
    MATRIX_SUM d[4] = {sums[2 * side].x, sums[2 * side].y, sums[2 * side + 1].x,
                       sums[2 * side + 1].y};
#if MULTIPLIES_IN_QUARTERS
    UNROLL for (uint word = 0; word < 4; word++)
      __asm__ volatile(
          "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(d[word % 2 * 2]), "+d"(d[word % 2 * 2 + 1])
          : "d"(lhs[word]), "d"(rhs[2 * side + word / 2]));
#else
    __asm__ volatile("mma.sync.aligned.m16n8k" STRING(TILE_K) ".row.col." PTX_TYPES "." PTX_SUM
                     " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+" SUM_REGISTER(d[0]), "+" SUM_REGISTER(d[1]), "+" SUM_REGISTER(d[2]),
                       "+" SUM_REGISTER(d[3])
                     : WORD_REGISTER(lhs[0]), WORD_REGISTER(lhs[1]), WORD_REGISTER(lhs[2]),
                       WORD_REGISTER(lhs[3]), WORD_REGISTER(rhs[2 * side]),
                       WORD_REGISTER(rhs[2 * side + 1]));
#endif
    sums[2 * side] = (VECTOR(MATRIX_SUM, 2))(d[0], d[1]);
    sums[2 * side + 1] = (VECTOR(MATRIX_SUM, 2))(d[2], d[3]);
  }
}
