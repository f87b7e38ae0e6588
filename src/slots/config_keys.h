// The one table of config keys.
#ifndef TW_SLOTS_CONFIG_KEYS_H
#define TW_SLOTS_CONFIG_KEYS_H

#include <stdbool.h>
#include <stddef.h>

#include "slots/config_fields.h"

typedef struct tw_config_key {
  const char *name;
  size_t offset;  // in tw_config; of Lhs's field, for a per-operand key
  bool per_operand;
  uint32_t min, max;
  const char *(*value_name)(uint32_t value);  // NULL for a number
  const char *help;
  bool is_later;  // than the first release, whose kernels all have its `min`
} tw_config_key;

// The keys in the order of canonical text; NULL past the last.
const tw_config_key *tw_config_key_at(size_t nth);
uint32_t tw_config_get(const tw_config *config, const tw_config_key *key, tw_side side);
void tw_config_set(tw_config *config, const tw_config_key *key, tw_side side, uint32_t value);

// How config text spells a value that is in range.
const char *tw_tiling_name(uint32_t value);
const char *tw_loader_name(uint32_t value);
const char *tw_swizzle_name(uint32_t value);
const char *tw_layout_name(uint32_t value);

#endif
