// Emulated planes: any device, any width.
#define PLANE_ATTRIBUTE
INLINE uint unit_id(void) { return get_local_id(0); }

// Every unit of the work-group must reach these.
INLINE void plane_barrier(void) {
#if PLANE_DIM > 1
  group_barrier();
#endif
}

INLINE void plane_global_barrier(void) {
#if PLANE_DIM > 1
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}
