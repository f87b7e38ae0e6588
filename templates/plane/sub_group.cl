// A plane is a sub-group of the device.
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_intel_required_subgroup_size
#define PLANE_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(PLANE_DIM)))
#endif

INLINE void plane_barrier(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE); }
