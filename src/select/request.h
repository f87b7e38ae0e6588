// What the selector is asked for.
#ifndef TW_SELECT_REQUEST_H
#define TW_SELECT_REQUEST_H

#include "slots/kernel.h"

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

#endif
