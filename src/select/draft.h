// A config while it is being completed, key by key, in the kernel's own terms.
#ifndef TW_SELECT_DRAFT_H
#define TW_SELECT_DRAFT_H

#include "base/numbers.h"
#include "select/seeds.h"
#include "slots/slots.h"

typedef struct tw_draft {
  tw_config config;  // starts as the pinned values
  const tw_config *pinned;
  const tw_seed *seed;
  const tw_signature *signature;
  const tw_profile *profile;
  uint32_t shrink;
} tw_draft;

#define PINNED(key) (draft->pinned->key != 0)
#define CHOOSE(key, value) ((void)(PINNED(key) || (draft->config.key = (value), true)))

// In the order in which they run. The first picks loaders and types, which the shape depends on.
void tw_complete_loading(tw_draft *draft);
void tw_complete_shape(tw_draft *draft);
void tw_complete_stage(tw_draft *draft, tw_side side);

static inline uint32_t tw_lowest_bit(uint32_t value) { return value & -value; }

#endif
