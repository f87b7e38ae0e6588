// A plane is a sub-group of the device.
#if ON_AMD
#define PLANE_ATTRIBUTE
#else
#ifdef cl_intel_required_subgroup_size
#define PLANE_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(PLANE_DIM)))
#else
#define PLANE_ATTRIBUTE
#endif
#ifdef cl_intel_subgroups
#define DRIVER_DECLARES_SUB_GROUPS
#endif
#endif

#if defined(DRIVER_DECLARES_SUB_GROUPS)
#elif defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#else
// Some compilers hide these from OpenCL C 1.2, though their libraries have them.
__attribute__((overloadable)) uint get_sub_group_id(void);
__attribute__((overloadable)) uint get_sub_group_local_id(void);
__attribute__((overloadable)) void sub_group_barrier(cl_mem_fence_flags flags);
__attribute__((overloadable)) SUM sub_group_reduce_add(SUM value);
#endif

// OpenCL does not say which units make up a sub-group, so units take their numbers from it.
INLINE uint unit_id(void) {
  return get_sub_group_id() * PLANE_DIM + get_sub_group_local_id() % PLANE_DIM;
}

INLINE void plane_barrier(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
INLINE void plane_global_barrier(void) {
  sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
