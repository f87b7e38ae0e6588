// The instruction.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

INLINE void matrix_multiply(const worker *self, sum_run *sums, const LHS_WORD *lhs,
                            const RHS_WORD *rhs) {
  const uint8 a = (uint8)(lhs[0], lhs[1]), b = (uint8)(rhs[0], rhs[1]);
#if MULTIPLIES_BF16
  vstore8(
      __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(as_short16(a), as_short16(b), vload8(0, sums)), 0,
      sums);
#else
  vstore8(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32(as_half16(a), as_half16(b), vload8(0, sums)),
          0, sums);
#endif
}
