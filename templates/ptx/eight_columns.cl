// NVIDIA's mma.sync, on four sums of each lane: 16 rows by 8 columns.
INLINE void multiply_eight_columns(MATRIX_SUM *d, const LHS_WORD *lhs, const LHS_WORD *rhs) {
#if MULTIPLIES_IN_QUARTERS
  UNROLL for (uint word = 0; word < 4; word++)
    __asm__ volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(d[word % 2 * 2]), "+d"(d[word % 2 * 2 + 1]) : "d"(lhs[word]), "d"(rhs[word / 2]));
#else
  __asm__ volatile("mma.sync.aligned.m16n8k" STRING(TILE_K) ".row.col." PTX_TYPES "." PTX_SUM
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+" SUM_REGISTER(d[0]), "+" SUM_REGISTER(d[1]), "+" SUM_REGISTER(d[2]),
                     "+" SUM_REGISTER(d[3])
                   : WORD_REGISTER(lhs[0]), WORD_REGISTER(lhs[1]), WORD_REGISTER(lhs[2]),
                     WORD_REGISTER(lhs[3]), WORD_REGISTER(rhs[0]), WORD_REGISTER(rhs[1]));
#endif
}
