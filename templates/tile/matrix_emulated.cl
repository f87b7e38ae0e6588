// Any matrix instruction in portable code. The lanes publish their fragments, and each looks up
// what the hardware would: a fragment loaded into the wrong lane gives a wrong result here too.
#define LHS_ELEMENTS (LHS_WORDS * LHS_RUN)
#define LANE_ELEMENTS (LHS_ELEMENTS + RHS_WORDS * RHS_RUN)

INLINE SUM matrix_input(local const SUM *elements, uint2 holder) {
  const SUM value = elements[holder.x * LANE_ELEMENTS + holder.y];
#if ROUNDS_TO_TF32 || SPLITS_TO_TF32
  return as_float(as_uint(value) & 0xffffe000);
#else
  return value;
#endif
}

INLINE void matrix_multiply(const worker *self, VECTOR(MATRIX_SUM, SUM_RUN) *sums,
                            const LHS_WORD *lhs, const RHS_WORD *rhs) {
  local SUM *elements =
      (local SUM *)(self->memory + EXCHANGE_AT) + self->plane * PLANE_DIM * LANE_ELEMENTS;
  local SUM *mine = elements + self->lane * LANE_ELEMENTS;
  UNROLL for (uint word = 0; word < LHS_WORDS; word++) {
    const LHS_RUN_CODEC(line) run = REINTERPRET(LHS_TILE_STORAGE, LHS_RUN)(lhs[word]);
    JOIN(vstore, LHS_RUN)(CONVERT(SUM, LHS_RUN)(LHS_RUN_CODEC(decode)(run)), word, mine);
  }
  mine += LHS_ELEMENTS;
  UNROLL for (uint word = 0; word < RHS_WORDS; word++) {
    const RHS_RUN_CODEC(line) run = REINTERPRET(RHS_TILE_STORAGE, RHS_RUN)(rhs[word]);
    JOIN(vstore, RHS_RUN)(CONVERT(SUM, RHS_RUN)(RHS_RUN_CODEC(decode)(run)), word, mine);
  }
  plane_barrier();
  // PoCL 7.1 mixes up the units' sums if they are indexed at run time.
  NO_UNROLL for (uint k = 0; k < TILE_K; k++) {
    UNROLL for (uint nth = 0; nth < TILE_M * TILE_N / PLANE_DIM; nth++) {
      const place at = matrix_sum_meaning(self->lane, nth);
      ((MATRIX_SUM *)sums)[nth] +=
        matrix_input(elements, matrix_lhs_holder(at.row, k, self->lane)) *
        matrix_input(elements + LHS_ELEMENTS, matrix_rhs_holder(k, at.col, self->lane));
    }
  }
  plane_barrier();
}
