// Emulated planes: any device, any width. Every unit of the work-group must reach these.
INLINE void plane_barrier(void) {
  if (PLANE_DIM > 1) group_barrier();
}

INLINE void plane_global_barrier(void) {
#if PLANE_DIM > 1
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}
