// What the selector is asked for.
#ifndef TW_SELECT_REQUEST_H
#define TW_SELECT_REQUEST_H

#include "select/costs.h"
#include "slots/kernel.h"

enum { TW_MAX_CANDIDATES = 160 };

typedef struct tw_request {
  const tw_workload *workload;
  const tw_profile *profile;
  const tw_pins *pins;
  size_t workspace_limit;  // candidates need no more scratch than this
  bool widely;             // for a tuner: also configs that are never a default
  // Where `pins` come from a tuner or its file: those among them that are the caller's. Only these
  // may take a kernel past the error bound.
  const tw_pins *callers_pins;
} tw_request;

typedef struct tw_candidate {
  tw_config config;  // tw_kernel_derive accepts it
  float seconds;     // the cost model's estimate
  const char *why;   // what the config is meant for; static text
  tw_family family;
} tw_candidate;

typedef struct tw_ranking {
  tw_candidate candidates[TW_MAX_CANDIDATES];  // best first
  size_t count;
  tw_signature signature;  // to derive them with: the workload's, or one that is less aligned
} tw_ranking;

#endif
