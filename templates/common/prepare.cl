// Sets up the gates and tensor maps, on different planes where there are enough.
INLINE void prepare_engines(const worker *self) {
#if USES_GATES
  prepare_gates(self);
#endif
#if LHS_USES_ENGINE
  lhs_prepare(self);
#endif
#if RHS_USES_ENGINE
  rhs_prepare(self);
#endif
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if OUT_USES_ENGINE
  writer_prepare(self);
#endif
}
