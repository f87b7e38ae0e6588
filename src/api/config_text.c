#include <stdio.h>

#include <tilewright/config.h>

#include "platform/strings.h"
#include "slots/config.h"

static size_t copy_out(const char *text, char *copy, size_t capacity) {
  return (size_t)snprintf(copy, capacity, "%s", text);
}

tw_status tw_config_check(const char *config, tw_error *error) {
  tw_pins pins;
  return tw_config_parse(config, &pins, error);
}

static const tw_config_key *key_named(const char *name) {
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    if (strcasecmp(name, key->name) == 0) break;
  }
  return key;
}

size_t tw_config_value(const char *config, const char *key, char *value, size_t capacity) {
  copy_out("", value, capacity);
  tw_pins pins;
  if (!key || tw_config_parse(config, &pins, NULL) != TW_OK) return 0;
  const size_t prefix = strlen("lhs.");
  const tw_side first = strncasecmp(key, "rhs.", prefix) == 0 ? TW_RHS : TW_LHS;
  const tw_side last = strncasecmp(key, "lhs.", prefix) == 0 ? TW_LHS : TW_RHS;
  const tw_config_key *found = key_named(first == last ? key + prefix : key);
  if (!found || (first == last && !found->per_operand)) return 0;
  const uint32_t number = tw_config_get(&pins.value, found, first);
  if (!tw_config_get(&pins.given, found, first) || !tw_config_get(&pins.given, found, last) ||
      tw_config_get(&pins.value, found, last) != number) {
    return 0;
  }
  if (found->value_name) return copy_out(found->value_name(number), value, capacity);
  return (size_t)snprintf(value, capacity, "%u", number);
}

const char *tw_config_key_name(size_t nth) {
  return tw_config_key_at(nth) ? tw_config_key_at(nth)->name : NULL;
}

const char *tw_config_key_help(size_t nth) {
  return tw_config_key_at(nth) ? tw_config_key_at(nth)->help : NULL;
}

bool tw_config_key_is_per_operand(size_t nth) {
  return tw_config_key_at(nth) && tw_config_key_at(nth)->per_operand;
}

size_t tw_config_key_choices(size_t nth, char *text, size_t capacity) {
  char choices[TW_CONFIG_TEXT_CAPACITY] = "";
  if (tw_config_key_at(nth)) tw_config_key_values(tw_config_key_at(nth), choices);
  return copy_out(choices, text, capacity);
}
