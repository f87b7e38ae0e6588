// The pipeline slot: the order of loads and multiplies. Each variant is one descriptor in
// pipelines/, and one row in src/meson.build. Its fragments meet templates/pipeline/contract.cl.
#ifndef TW_SLOTS_PIPELINE_H
#define TW_SLOTS_PIPELINE_H

#include "slots/kernel_parts.h"
#include "variants.h"

typedef struct tw_pipeline {
  const char *name;
  const char *fragments[2];
  uint32_t fewest_stages, most_stages;
  bool reads_in_place;  // it has no stage
  bool has_roles;       // some planes only load
  bool orders_lhs;      // each plane loads its own Lhs, into one buffer
  bool can_look_ahead;  // by loading a step's fragments during the step before
} tw_pipeline;

#define TW_DECLARE_PIPELINE(name, NAME) extern const tw_pipeline tw_pipeline_##name;
TW_PIPELINE_ROWS(TW_DECLARE_PIPELINE)

const tw_pipeline *tw_pipeline_at(uint32_t row);  // NULL past the last

// The first row that allows this many stages, and whose flags are those of `wanted`.
uint32_t tw_pipeline_row_for(tw_pipeline wanted, uint32_t stages);

tw_status tw_derive_pipeline(tw_kernel *kernel, tw_error *error);

#endif
