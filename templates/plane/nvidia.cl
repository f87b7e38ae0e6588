// A plane is a warp.
INLINE void plane_barrier(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }
INLINE void plane_global_barrier(void) { plane_barrier(); }
