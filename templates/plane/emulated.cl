// Emulated planes: any device, any width. Every unit of the work-group must reach these.
INLINE void plane_barrier(void) {
  if (PLANE_DIM > 1) group_barrier();
}
