// The instruction.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

INLINE void matrix_multiply(const worker *self, sum_run *sums, const LHS_WORD *lhs,
                            const RHS_WORD *rhs) {
  float4 d = vload4(0, sums);
#if !MULTIPLIES_BF16
  d = __builtin_amdgcn_mfma_f32_16x16x16f16(as_half4(lhs[0]), as_half4(rhs[0]), d, 0, 0, 0);
#else
#ifdef __gfx908__
  // The first CDNA has bf16 at half the depth only.
  d = __builtin_amdgcn_mfma_f32_16x16x8bf16(as_short2(lhs[0].x), as_short2(rhs[0].x), d, 0, 0, 0);
  d = __builtin_amdgcn_mfma_f32_16x16x8bf16(as_short2(lhs[0].y), as_short2(rhs[0].y), d, 0, 0, 0);
#else
  d = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(as_short4(lhs[0]), as_short4(rhs[0]), d, 0, 0, 0);
#endif
#endif
  vstore4(d, 0, sums);
}
