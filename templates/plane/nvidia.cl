// A plane is a warp.
#define PLANE_ATTRIBUTE
INLINE uint unit_id(void) { return get_local_id(0); }
INLINE void plane_barrier(void) { warp_barrier(); }
INLINE void plane_global_barrier(void) { warp_barrier(); }
