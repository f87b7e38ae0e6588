// Turing's mma.sync. Each instruction takes half of the tile's columns and half of its depth.
INLINE void matrix_multiply(const worker *self, VECTOR(MATRIX_SUM, SUM_RUN) *sums,
                            const LHS_WORD *lhs, const RHS_WORD *rhs) {
  UNROLL for (uint nth = 0; nth < 4; nth++) {
    const uint side = nth % 2, depth = nth / 2;
    MATRIX_SUM d[4] = {sums[2 * side].x, sums[2 * side].y, sums[2 * side + 1].x,
                       sums[2 * side + 1].y};
#if MATRIX_SUM_IS_INTEGER
    // For bytes it takes half of the rows too.
    UNROLL for (uint row = 0; row < 2; row++)
      __asm__ volatile(
          "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+r"(d[2 * row]), "+r"(d[2 * row + 1])
          : "r"(lhs[2 * depth + row]), "r"(rhs[2 * side + depth]));
#else
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "r"(lhs[2 * depth]), "r"(lhs[2 * depth + 1]), "r"(rhs[2 * side + depth]));
#endif
    sums[2 * side] = (VECTOR(MATRIX_SUM, 2))(d[0], d[1]);
    sums[2 * side + 1] = (VECTOR(MATRIX_SUM, 2))(d[2], d[3]);
  }
}
