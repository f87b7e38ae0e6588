// Sets up the gates and tensor maps, on different planes where there are enough. Roles that never
// go in step do that for themselves.
INLINE void prepare_engines(const worker *self) {
#if USES_GATES
  prepare_gates(self);
#endif
#if LHS_USES_ENGINE
  prepare_boxes(self, lhs_boxes(self));
#endif
#if RHS_USES_ENGINE
  prepare_boxes(self, rhs_boxes(self));
#endif
#if OUT_USES_ENGINE
  if (self->plane == PLANES - 1) writer_prepare(self);
#endif
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
