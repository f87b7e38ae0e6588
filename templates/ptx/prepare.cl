// Sets up the gates and tensor maps, on different planes where there are enough.
INLINE void prepare_engines(const worker *self) {
#if USES_GATES
  init_gates(self);
#endif
#if LHS_USES_TMA
  lhs_prepare(self);
#endif
#if RHS_USES_TMA
  rhs_prepare(self);
#endif
#if OUT_USES_TMA
  writer_prepare(self);
#endif
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if OUT_USES_TMA
  if (self->plane < PLANES) acquire_tensor_map(self, OUT_MAP);
#endif
}
