// A plane is a warp.
#define PLANE_ATTRIBUTE
INLINE uint unit_id(void) { return get_local_id(0); }
#define plane_barrier warp_barrier
#define plane_global_barrier warp_barrier
