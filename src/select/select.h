// From a workload, a profile and pinned keys to ranked kernels. Nothing here allocates.
#ifndef TW_SELECT_SELECT_H
#define TW_SELECT_SELECT_H

#include "select/request.h"

// What a pool holds by default, on the smallest devices and on the largest.
enum { TW_LEAST_POOL_BYTES = 32 << 20, TW_POOL_BYTES = 256 << 20 };

static inline size_t tw_pool_bytes(const tw_profile *profile) {
  return profile->scratch_bytes ? profile->scratch_bytes : TW_POOL_BYTES;
}

// Gives at least one candidate that keeps every pinned key, or says why there is none.
tw_status tw_select(const tw_request *request, tw_ranking *ranking, tw_error *error);

// What a call with no workspace of its own would get: what fits the pool, unless the pinned keys
// need more.
tw_status tw_select_as_a_call(const char *config, const tw_workload *workload,
                              const tw_profile *profile, tw_ranking *ranking, tw_error *error);

#endif
