// A config while it is being completed, key by key, in the kernel's own terms.
#ifndef TW_SLOTS_DRAFT_H
#define TW_SLOTS_DRAFT_H

#include "base/numbers.h"
#include "slots/kernel_parts.h"
#include "slots/seed.h"

typedef struct tw_draft {
  tw_config config;  // starts as the pinned values
  const tw_config *pinned;
  const tw_seed *seed;
  const tw_signature *signature;
  const tw_profile *profile;
  uint32_t shrink;
  // Known once the plane is complete.
  const struct tw_tile *tile;
  const tw_unit_kind *unit_kind;
  tw_operand_class loaded[2];  // what the loaders find, once the packs are chosen
} tw_draft;

#define PINNED(key) (draft->pinned->key != 0)
#define CHOOSE(key, value) ((void)(PINNED(key) || (draft->config.key = (value), true)))

// The width of the device's planes. A CPU has none, and runs a GPU's kernels on planes of 32.
static inline uint32_t tw_own_plane_dim(const tw_draft *draft) {
  return draft->profile->is_cpu ? 32 : draft->profile->plane_dim;
}

static inline uint32_t tw_draft_sum_bytes(const tw_draft *draft) {
  return tw_element_bytes(tw_sum_dtype(draft->signature));
}

static inline uint32_t tw_draft_stage_bytes(const tw_draft *draft, int side) {
  return tw_element_bytes(draft->config.operands[side].stage_dtype);
}

#endif
