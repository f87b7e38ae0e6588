// The cost model's constants, numbered as a profile holds them: the terms, and then each family's.
#ifndef TW_SELECT_COSTS_H
#define TW_SELECT_COSTS_H

#include "device/profile.h"
#include "select/cpu_terms.h"
#include "select/gpu_terms.h"
#include "slots/seed.h"

#define TW_NUMBER_TERM(name) TW_TERM_##name,
typedef enum tw_term {
  TW_GPU_TERMS(TW_NUMBER_TERM) TW_CPU_TERMS(TW_NUMBER_TERM) TW_TERM_COUNT
} tw_term;

typedef struct tw_term_info {
  const char *name;
  float built_in;
} tw_term_info;

extern const tw_term_info tw_terms[TW_TERM_COUNT];

// All the kernels that one seed is completed to.
typedef struct tw_family {
  const struct tw_tile *tile;
  const tw_seed *seed;
  uint32_t first_cost;
} tw_family;

// Steps through all of them, from {0}. False past the last.
bool tw_next_family(tw_family *family);

static inline double tw_cost_of(const tw_profile *profile, tw_term term) {
  return profile->costs[term] > 0 ? profile->costs[term] : tw_terms[term].built_in;
}

static inline double tw_family_cost_of(const tw_profile *profile, const tw_family *family,
                                       tw_family_cost cost) {
  const float own = profile->costs[family->first_cost + cost];
  return own > 0 ? own : family->seed->costs[cost];
}

#endif
