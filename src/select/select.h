// From a workload, a profile and pinned keys to ranked kernels. Nothing here allocates.
#ifndef TW_SELECT_SELECT_H
#define TW_SELECT_SELECT_H

#include "select/costs.h"
#include "select/request.h"

enum { TW_MAX_CANDIDATES = 128 };

// What a pool holds by default, on the smallest devices and on the largest.
enum { TW_LEAST_POOL_BYTES = 32 << 20, TW_POOL_BYTES = 256 << 20 };

static inline size_t tw_pool_bytes(const tw_profile *profile) {
  return profile->scratch_bytes ? profile->scratch_bytes : TW_POOL_BYTES;
}

typedef struct tw_candidate {
  tw_config config;  // tw_kernel_derive accepts it
  float seconds;     // the cost model's estimate
  const char *why;   // what the config is meant for; static text
  tw_family family;
} tw_candidate;

typedef struct tw_ranking {
  tw_candidate candidates[TW_MAX_CANDIDATES];  // best first
  size_t count;
} tw_ranking;

// Gives at least one candidate that keeps every pinned key, or says why there is none.
tw_status tw_select(const tw_request *request, tw_ranking *ranking, tw_error *error);

// What a call with no workspace of its own would get: what fits the pool, unless the pinned keys
// need more.
tw_status tw_select_as_a_call(const char *config, const tw_workload *workload,
                              const tw_profile *profile, tw_ranking *ranking, tw_error *error);

#endif
