// The cost model: the time of a call, from the profile alone.
#ifndef TW_SELECT_COST_H
#define TW_SELECT_COST_H

#include "select/costs.h"
#include "slots/geometry.h"

// The kernel's geometry, with the blocks that take the least time.
tw_status tw_geometry_of(const tw_kernel *kernel, const tw_workload *workload,
                         tw_geometry *geometry, tw_error *error);

// The same, in panels if a pack would otherwise need more workspace than this.
tw_status tw_geometry_within(const tw_kernel *kernel, const tw_workload *workload,
                             size_t workspace_limit, tw_geometry *geometry, tw_error *error);

// The time of a call in seconds, or a negative number if it cannot be launched within the
// workspace. If `may_split`, this sets the config's split_k to the best.
float tw_estimate(const tw_workload *workload, const tw_profile *profile, size_t workspace_limit,
                  const tw_family *family, tw_kernel *kernel, bool may_split);

// What the multiplies alone would take, with every compute unit busy. Far quicker to work out.
float tw_least_seconds(const tw_workload *workload, const tw_profile *profile,
                       const tw_family *family, const tw_kernel *kernel);

#endif
