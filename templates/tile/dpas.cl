// The instruction.
#if MATRIX_SUM_IS_INTEGER
#define DPAS intel_sub_group_i8_i8_matrix_mad_k32
#elif MULTIPLIES_BF16
#define DPAS intel_sub_group_bf16_bf16_matrix_mad_k16
#else
#define DPAS intel_sub_group_f16_f16_matrix_mad_k16
#endif
// Older compilers have the function, but do not declare it.
#ifndef cl_intel_subgroup_matrix_multiply_accumulate
__attribute__((overloadable)) VECTOR(MATRIX_SUM, 8)
    DPAS(DPAS_LHS a, int8 b, VECTOR(MATRIX_SUM, 8) c);
#endif

INLINE void matrix_multiply(const worker *self, MATRIX_SUM *sums, const LHS_WORD *lhs,
                            const RHS_WORD *rhs) {
  const DPAS_LHS a = JOIN(as_, DPAS_LHS)(vload8(0, lhs));
  vstore8(DPAS(a, as_int8((uint8)(rhs[0], rhs[1])), vload8(0, sums)), 0, sums);
}
