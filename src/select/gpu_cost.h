// The time of a kernel whose work-groups run in waves.
#ifndef TW_SELECT_GPU_COST_H
#define TW_SELECT_GPU_COST_H

#include "select/cost_terms.h"

double tw_gpu_seconds(const tw_costed_call *call, const tw_geometry *geometry);

// A call takes no less, however little the device has to do.
double tw_gpu_host_seconds(const tw_profile *profile, size_t launches);

#endif
