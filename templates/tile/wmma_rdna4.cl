// The instruction.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

INLINE void matrix_multiply(const worker *self, sum_run *sums, const LHS_WORD *lhs,
                            const RHS_WORD *rhs) {
  const float8 c = vload8(0, sums);
#if MULTIPLIES_BF16
  vstore8(
      __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(as_short8(lhs[0]), as_short8(rhs[0]), c), 0,
      sums);
#else
  vstore8(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(as_half8(lhs[0]), as_half8(rhs[0]), c),
          0, sums);
#endif
}
