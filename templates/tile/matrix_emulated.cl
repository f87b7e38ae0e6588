// Any matrix instruction in portable code. The lanes publish their registers, and each looks up
// what the hardware would: a fragment loaded into the wrong lane gives a wrong result here too.
INLINE void matrix_multiply(const worker *self, sum_run *sums, const WORD *lhs, const WORD *rhs) {
  local WORD *registers = (local WORD *)(self->memory + EXCHANGE_AT) +
                          self->plane * PLANE_DIM * (LHS_WORDS + RHS_WORDS);
  local WORD *mine = registers + self->lane * (LHS_WORDS + RHS_WORDS);
  UNROLL for (uint word = 0; word < LHS_WORDS; word++) mine[word] = lhs[word];
  UNROLL for (uint word = 0; word < RHS_WORDS; word++) mine[LHS_WORDS + word] = rhs[word];
  plane_barrier();
  for (uint nth = 0; nth < TILE_M * TILE_N / PLANE_DIM; nth++) {
    const place at = matrix_sum_meaning(self->lane, nth);
    for (uint k = 0; k < TILE_K; k += LHS_RUN) {
      const uint2 a = matrix_lhs_holder(at.row, k, self->lane);
      const uint2 b = matrix_rhs_holder(k, at.col, self->lane);
      const WORD a_word = registers[a.x * (LHS_WORDS + RHS_WORDS) + a.y];
      const WORD b_word = registers[b.x * (LHS_WORDS + RHS_WORDS) + LHS_WORDS + b.y];
      lhs_run products =
          CONVERT(SUM, LHS_RUN)(LHS_RUN_CODEC(decode)(REINTERPRET(LHS_STAGE_BITS, LHS_RUN)(a_word))) *
          CONVERT(SUM, RHS_RUN)(RHS_RUN_CODEC(decode)(REINTERPRET(RHS_STAGE_BITS, RHS_RUN)(b_word)));
      UNROLL for (uint i = 0; i < LHS_RUN; i++) ((SUM *)sums)[nth] += PART(SUM, products, i);
    }
  }
  plane_barrier();
}
