// Plane: how the lanes of a plane work together. Uses: ptx tile

#define ON_AMD 0  // whose sub-groups have one size

// A variant defines:
#define PLANE_ATTRIBUTE  // of the kernel
INLINE uint unit_id(void);
INLINE void plane_barrier(void);
INLINE void plane_global_barrier(void);  // orders global memory too

// A `sum_` fragment adds up each of UNIT_SUMS values over the lanes that are LANES_N apart.
INLINE void plane_sum(const worker *self, SUM *values);
