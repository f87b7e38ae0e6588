// The instruction.
INLINE void matrix_multiply(const worker *self, sum_run *sums, const LHS_WORD *lhs, const RHS_WORD *rhs) {
#if PLANE_DIM == 8
  const int8 a = as_int8(vload8(0, lhs));
#else
  const short8 a = as_short8(vload8(0, lhs));
#endif
  const int8 b = as_int8((uint8)(rhs[0], rhs[1]));
#if SUM_IS_INTEGER
  vstore8(intel_sub_group_i8_i8_matrix_mad_k32(a, b, vload8(0, sums)), 0, sums);
#elif MULTIPLIES_BF16
  vstore8(intel_sub_group_bf16_bf16_matrix_mad_k16(a, b, vload8(0, sums)), 0, sums);
#else
  vstore8(intel_sub_group_f16_f16_matrix_mad_k16(a, b, vload8(0, sums)), 0, sums);
#endif
}
