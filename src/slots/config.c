#include "slots/config.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/lines.h"
#include "platform/compiler.h"
#include "slots/tile.h"

enum { BOTH_SIDES = 2, FIELD_COUNT = sizeof(tw_config) / sizeof(uint32_t) };

static const char *const PREFIXES[] = {[TW_LHS] = "lhs.", [TW_RHS] = "rhs.", [BOTH_SIDES] = ""};

// Adds an item to a list in a buffer of TW_CONFIG_TEXT_CAPACITY.
TW_PRINTF(3, 4)
static void add_item(char *list, const char *separator, const char *format, ...) {
  size_t length = strlen(list);
  while (list[0] && *separator && length + 1 < TW_CONFIG_TEXT_CAPACITY)
    list[length++] = *separator++;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(list + length, TW_CONFIG_TEXT_CAPACITY - length, format, arguments);
  va_end(arguments);
}

void tw_config_key_values(const tw_config_key *key, char text[TW_CONFIG_TEXT_CAPACITY]) {
  text[0] = '\0';
  if (!key->value_name) add_item(text, "", "%u to %u", key->min, key->max);
  for (uint32_t value = key->min; key->value_name && value <= key->max; value++) {
    add_item(text, ", ", "%s", key->value_name(value));
  }
}

static tw_status refuse_key(tw_slice name, tw_error *error) {
  char names[TW_CONFIG_TEXT_CAPACITY] = "";
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    add_item(names, ", ", "%s%s", key->per_operand ? "[lhs.|rhs.]" : "", key->name);
  }
  return TW_FAIL(error, TW_INVALID_CONFIG, "unknown config key \"%.*s\"; the keys are %s",
                 TW_SLICE_ARGUMENTS(name), names);
}

static const tw_config_key *find_key(tw_slice name, int *side) {
  tw_slice bare;
  *side = BOTH_SIDES;
  if (tw_slice_split(&name, '.', &bare)) {
    if (!tw_slice_is(bare, "lhs") && !tw_slice_is(bare, "rhs")) return NULL;
    *side = tw_slice_is(bare, "lhs") ? TW_LHS : TW_RHS;
    bare = tw_slice_trim(name);
  }
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    if (tw_slice_is(bare, key->name)) break;
  }
  return key;
}

static bool parse_value(const tw_config_key *key, tw_slice text, uint32_t *value) {
  if (!key->value_name) {
    uint64_t number = 0;
    if (!tw_slice_to_number(text, &number) || number < key->min || number > key->max) return false;
    *value = (uint32_t)number;
    return true;
  }
  for (*value = key->min; *value <= key->max; ++*value) {
    if (tw_slice_is(text, key->value_name(*value))) return true;
  }
  return false;
}

// Keys with and without a prefix are gathered apart, so that their order makes no difference.
static tw_status parse_item(tw_slice item, tw_pins *plain, tw_pins *prefixed, tw_error *error) {
  tw_slice text = item;
  tw_slice name;
  if (!tw_slice_split(&text, '=', &name) || memchr(text.data, '=', text.length)) {
    return TW_FAIL(error, TW_INVALID_CONFIG,
                   "config item \"%.*s\" is not key=value; commas separate the items",
                   TW_SLICE_ARGUMENTS(item));
  }
  text = tw_slice_trim(text);
  int side = BOTH_SIDES;
  const tw_config_key *key = find_key(name, &side);
  if (!key) return refuse_key(name, error);
  if (side != BOTH_SIDES && !key->per_operand) {
    return TW_FAIL(error, TW_INVALID_CONFIG,
                   "config key %s is for the whole kernel; drop the \"%s\"", key->name,
                   PREFIXES[side]);
  }
  uint32_t value = 0;
  if (!parse_value(key, text, &value)) {
    char allowed[TW_CONFIG_TEXT_CAPACITY];
    tw_config_key_values(key, allowed);
    return TW_FAIL(error, TW_INVALID_CONFIG, "config key %s%s cannot be \"%.*s\"; it takes %s",
                   PREFIXES[side], key->name, TW_SLICE_ARGUMENTS(text), allowed);
  }
  tw_pins *pins = side == BOTH_SIDES ? plain : prefixed;
  const tw_side slot = side == TW_RHS ? TW_RHS : TW_LHS;
  if (tw_config_get(&pins->given, key, slot) && tw_config_get(&pins->value, key, slot) != value) {
    return TW_FAIL(error, TW_INVALID_CONFIG,
                   "config key %s%s is given twice, with different values", PREFIXES[side],
                   key->name);
  }
  tw_config_set(&pins->given, key, slot, 1);
  tw_config_set(&pins->value, key, slot, value);
  return TW_OK;
}

// A text that was complete for the first release still names one kernel.
static void turn_later_keys_off(tw_pins *pins) {
  tw_pins completed = *pins;
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
      if (tw_config_get(&pins->given, key, side)) continue;
      if (!key->is_later) return;
      tw_config_set(&completed.given, key, side, 1);
      tw_config_set(&completed.value, key, side, key->min);
    }
  }
  *pins = completed;
}

tw_status tw_config_parse(const char *text, tw_pins *pins, tw_error *error) {
  *pins = (tw_pins){0};
  if (!text || !*text) return TW_OK;
  tw_pins plain = {0};
  for (tw_slice rest = tw_slice_of(text); rest.length > 0;) {
    tw_slice item;
    tw_slice_split(&rest, ',', &item);
    if (item.length > 0) TW_TRY(parse_item(item, &plain, pins, error));
  }
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    if (!tw_config_get(&plain.given, key, TW_LHS)) continue;
    for (tw_side side = TW_LHS; side <= TW_RHS; side++) {
      if (tw_config_get(&pins->given, key, side)) continue;
      tw_config_set(&pins->given, key, side, 1);
      tw_config_set(&pins->value, key, side, tw_config_get(&plain.value, key, TW_LHS));
    }
  }
  turn_later_keys_off(pins);
  return TW_OK;
}

static void add_pair(char *text, int side, const tw_config_key *key, uint32_t value) {
  if (key->value_name) {
    add_item(text, ",", "%s%s=%s", PREFIXES[side], key->name, key->value_name(value));
  } else {
    add_item(text, ",", "%s%s=%u", PREFIXES[side], key->name, value);
  }
}

void tw_pins_format(const tw_pins *pins, char text[TW_CONFIG_TEXT_CAPACITY]) {
  text[0] = '\0';
  const tw_config_key *key = NULL;
  for (size_t nth = 0; (key = tw_config_key_at(nth)); nth++) {
    const bool has_lhs = tw_config_get(&pins->given, key, TW_LHS);
    const bool has_rhs = tw_config_get(&pins->given, key, TW_RHS);
    const uint32_t lhs = tw_config_get(&pins->value, key, TW_LHS);
    const uint32_t rhs = tw_config_get(&pins->value, key, TW_RHS);
    if (has_lhs && has_rhs && lhs == rhs) {
      add_pair(text, BOTH_SIDES, key, lhs);
      continue;
    }
    if (has_lhs) add_pair(text, TW_LHS, key, lhs);
    if (has_rhs) add_pair(text, TW_RHS, key, rhs);
  }
}

void tw_config_format(const tw_config *config, char text[TW_CONFIG_TEXT_CAPACITY]) {
  const tw_pins pins = tw_pins_of(config);
  tw_pins_format(&pins, text);
}

tw_pins tw_pins_of(const tw_config *config) {
  uint32_t given[FIELD_COUNT];
  for (size_t field = 0; field < FIELD_COUNT; field++) given[field] = 1;
  tw_pins pins = {.value = *config};
  memcpy(&pins.given, given, sizeof given);
  return pins;
}

bool tw_pins_merge(const tw_pins *pins, const tw_pins *more, tw_pins *merged) {
  *merged = *pins;
  uint32_t *values = (uint32_t *)&merged->value;
  uint32_t *given = (uint32_t *)&merged->given;
  for (size_t field = 0; field < FIELD_COUNT; field++) {
    if (!((const uint32_t *)&more->given)[field]) continue;
    const uint32_t value = ((const uint32_t *)&more->value)[field];
    if (!given[field]) values[field] = value;
    if (values[field] != value && &values[field] != &merged->value.tile) return false;
    given[field] = 1;
  }
  if (!more->given.tile) return true;
  // A tile may have two names.
  tw_config respelled = merged->value;
  respelled.tile = more->value.tile;
  return tw_tile_of(&respelled, 0) == tw_tile_of(&merged->value, 0) ||
         tw_tile_at(merged->value.tile)->other == tw_tile_at(respelled.tile);
}

bool tw_pins_allow(const tw_pins *pins, const tw_config *config) {
  const tw_pins all = tw_pins_of(config);
  tw_pins merged;
  return tw_pins_merge(pins, &all, &merged);
}
