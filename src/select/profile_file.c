#include "select/profile_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/file.h"
#include "base/lines.h"
#include "base/numbers.h"
#include "platform/strings.h"
#include "select/cost_lines.h"

#define REFUSE(...) TW_FAIL(error, TW_INVALID_ARGUMENT, __VA_ARGS__)

enum { PLAIN_VERSION = 1, FITTED_VERSION = 2, MAX_FILE_BYTES = 1 << 20 };

typedef enum key_kind { NUMBER, POWER_OF_TWO, VERSION, NAME, FEATURES } key_kind;

typedef struct profile_key {
  const char *name;
  size_t offset;
  key_kind kind;
  uint32_t min, max;
} profile_key;

#define FIELD(field) #field, offsetof(tw_profile, field)

static const profile_key KEYS[] = {
    {"tilewright_profile", 0, VERSION, 0, 0},
    {FIELD(name), NAME, 0, 0},
    {FIELD(is_cpu), NUMBER, 0, 1},
    {FIELD(features), FEATURES, 0, 0},
    {FIELD(compute_units), NUMBER, 1, 1 << 16},
    {FIELD(clock_mhz), NUMBER, 1, 100000},
    {FIELD(plane_dim), POWER_OF_TWO, 1, 64},
    {FIELD(max_units), NUMBER, 1, 1 << 20},
    {FIELD(local_bytes), NUMBER, 0, UINT32_MAX},
    {FIELD(large_local_bytes), NUMBER, 0, UINT32_MAX},
    {FIELD(vector_bytes), POWER_OF_TWO, 16, 64},
    {FIELD(unit_registers), NUMBER, 8, 1024},
    {FIELD(flops_per_clock), NUMBER, 1, 1 << 16},
    {FIELD(bandwidth_gb_per_s), NUMBER, 1, 1 << 20},
    {FIELD(cache_kib), NUMBER, 0, UINT32_MAX},
};

// A name comes from a driver or a file, and goes into files and kernel comments: printable ASCII
// stays, but for what would start a comment or continue a line.
static void copy_name(char name[TW_PROFILE_NAME_CAPACITY], tw_slice text) {
  text = tw_slice_trim(text);
  memset(name, 0, TW_PROFILE_NAME_CAPACITY);
  for (size_t at = 0; at < TW_MIN(text.length, TW_PROFILE_NAME_CAPACITY - 1); at++) {
    const char byte = text.data[at];
    name[at] = '_';
    if (byte >= ' ' && byte <= '~' && !strchr("#\\?", byte)) name[at] = byte;
  }
}

bool tw_profiles_have_one_name(const tw_profile *left, const tw_profile *right) {
  char names[2][TW_PROFILE_NAME_CAPACITY];
  copy_name(names[0], tw_slice_of(left->name));
  copy_name(names[1], tw_slice_of(right->name));
  return strcmp(names[0], names[1]) == 0;
}

static void format_features(uint32_t features, tw_text *text) {
  const char *separator = " ";
  for (int bit = 0; bit < TW_FEATURE_COUNT; bit++) {
    if (!(features >> bit & 1)) continue;
    tw_text_printf(text, "%s%s", separator, tw_feature_name(1U << bit));
    separator = ", ";
  }
}

void tw_profile_format(const tw_profile *profile, tw_text *text) {
  char name[TW_PROFILE_NAME_CAPACITY];
  copy_name(name, tw_slice_of(profile->name));
  for (const profile_key *key = KEYS; key < KEYS + TW_COUNT(KEYS); key++) {
    tw_text_printf(text, "%s =", key->name);
    if (key->kind == VERSION) {
      tw_text_printf(text, " %d", tw_profile_has_costs(profile) ? FITTED_VERSION : PLAIN_VERSION);
    } else if (key->kind == NAME) {
      tw_text_printf(text, " %s", name);
    } else if (key->kind == FEATURES) {
      format_features(profile->features, text);
    } else {
      tw_text_printf(text, " %u", *(const uint32_t *)((const char *)profile + key->offset));
    }
    tw_text_printf(text, "\n");
  }
  tw_costs_format(profile, text);
}

static tw_status parse_features(tw_slice list, uint32_t *features, tw_error *error) {
  while (list.length > 0) {
    tw_slice word;
    tw_slice_split(&list, ',', &word);
    if (word.length == 0) continue;
    int bit = 0;
    while (bit < TW_FEATURE_COUNT && !tw_slice_is(word, tw_feature_name(1U << bit))) bit++;
    if (bit == TW_FEATURE_COUNT) {
      tw_text all = {0};
      format_features(UINT32_MAX, &all);
      tw_describe(error, TW_INVALID_ARGUMENT, "unknown feature \"%.*s\"; the features are%s",
                  TW_SLICE_ARGUMENTS(word), all.failed ? " in the manual" : all.data);
      free(all.data);
      return TW_INVALID_ARGUMENT;
    }
    *features |= 1U << bit;
  }
  return TW_OK;
}

typedef struct reading {
  tw_profile *profile;
  uint32_t seen;  // a bit for each key
  uint64_t version;
} reading;

static tw_status parse_value(const profile_key *key, tw_slice value, reading *state,
                             tw_error *error) {
  tw_profile *profile = state->profile;
  if (key->kind == FEATURES) return parse_features(value, &profile->features, error);
  if (key->kind == NAME) {
    if (value.length >= TW_PROFILE_NAME_CAPACITY) {
      return REFUSE("the name has %zu bytes, above the limit of %d", value.length,
                    TW_PROFILE_NAME_CAPACITY - 1);
    }
    copy_name(profile->name, value);
    return TW_OK;
  }
  uint64_t number = 0;
  const bool is_number = tw_slice_to_number(value, &number);
  if (key->kind == VERSION) {
    state->version = number;
    if (is_number && (number == PLAIN_VERSION || number == FITTED_VERSION)) return TW_OK;
    return REFUSE("the format is version \"%.*s\", but Tilewright %s reads versions %d and %d",
                  TW_SLICE_ARGUMENTS(value), tw_version(), PLAIN_VERSION, FITTED_VERSION);
  }
  const bool power = key->kind == POWER_OF_TWO;
  if (!is_number || number < key->min || number > key->max ||
      (power && !tw_is_power_of_two(number))) {
    return REFUSE("%s cannot be \"%.*s\"; it takes a %s from %u to %u", key->name,
                  TW_SLICE_ARGUMENTS(value), power ? "power of two" : "whole number", key->min,
                  key->max);
  }
  *(uint32_t *)((char *)profile + key->offset) = (uint32_t)number;
  return TW_OK;
}

static tw_status parse_line(tw_slice line, reading *state, tw_error *error) {
  tw_slice name;
  if (!tw_slice_split(&line, '=', &name)) {
    return REFUSE("\"%.*s\" is not key = value", TW_SLICE_ARGUMENTS(name));
  }
  if (tw_is_cost_key(name)) return tw_costs_parse_line(name, line, state->profile, error);
  for (size_t nth = 0; nth < TW_COUNT(KEYS); nth++) {
    if (!tw_slice_is(name, KEYS[nth].name)) continue;
    if (state->seen >> nth & 1) return REFUSE("%s is given twice", KEYS[nth].name);
    state->seen |= 1U << nth;
    return parse_value(&KEYS[nth], tw_slice_trim(line), state, error);
  }
  return REFUSE("unknown key \"%.*s\"", TW_SLICE_ARGUMENTS(name));
}

tw_status tw_profile_parse_lines(tw_lines lines, tw_profile *profile, tw_error *error) {
  *profile = (tw_profile){0};
  reading state = {profile};
  for (tw_slice line; tw_lines_next(&lines, &line);) {
    tw_error cause;
    if (parse_line(line, &state, &cause) == TW_OK) continue;
    return REFUSE("line %zu: %s", lines.number, cause.message);
  }
  for (size_t nth = 0; nth < TW_COUNT(KEYS); nth++) {
    if (!(state.seen >> nth & 1)) return REFUSE("a profile needs a line for %s", KEYS[nth].name);
  }
  if (state.version != FITTED_VERSION && tw_profile_has_costs(profile)) {
    return REFUSE("a profile with costs needs %s = %d", KEYS[0].name, FITTED_VERSION);
  }
  if (profile->plane_dim > profile->max_units) {
    return REFUSE("plane_dim %u is above max_units %u", profile->plane_dim, profile->max_units);
  }
  // Someone who lowers local_bytes or drops the feature need not edit a second line.
  if (!(profile->features & TW_FEATURE_LARGE_LOCAL)) profile->large_local_bytes = 0;
  profile->large_local_bytes = TW_MAX(profile->large_local_bytes, profile->local_bytes);
  return TW_OK;
}

tw_status tw_profile_parse(const char *text, size_t length, tw_profile *profile, tw_error *error) {
  tw_lines lines;
  TW_TRY(tw_lines_open(text, length, &lines, error));
  return tw_profile_parse_lines(lines, profile, error);
}

static tw_status refuse_source(const char *source, tw_error *error) {
  char names[512];
  char *end = names;
  const char *name = NULL;
  for (size_t nth = 0; (name = tw_profile_builtin_name(nth)); nth++) {
    end = stpcpy(stpcpy(end, nth ? ", " : ""), name);
  }
  return REFUSE("\"%.256s\" is neither a file nor a built-in profile; those are %s", source, names);
}

tw_status tw_profile_read(const char *path, tw_profile *profile, tw_error *error) {
  tw_text text;
  TW_TRY(tw_file_read(path, MAX_FILE_BYTES, &text, error));
  tw_error cause;
  const tw_status parsed = tw_profile_parse(text.data, text.length, profile, &cause);
  free(text.data);
  return parsed == TW_OK ? TW_OK : TW_FAIL(error, parsed, "%s: %s", path, cause.message);
}

tw_status tw_profile_open(const char *source, tw_profile **profile, tw_error *error) {
  if (profile) *profile = NULL;
  if (!source || !profile) return REFUSE("%s is NULL", source ? "profile" : "source");
  tw_profile read;
  const tw_profile *builtin = tw_profile_builtin(source);
  const tw_status status = builtin ? TW_OK : tw_profile_read(source, &read, error);
  if (status == TW_IO_FAILED && errno == ENOENT) return refuse_source(source, error);
  TW_TRY(status);
  *profile = malloc(sizeof **profile);
  if (!*profile) return TW_NO_MEMORY(error);
  **profile = builtin ? *builtin : read;
  return TW_OK;
}

tw_status tw_profile_save(const tw_profile *profile, const char *path, tw_error *error) {
  if (!profile || !path) return REFUSE("%s is NULL", path ? "profile" : "path");
  tw_text text = {0};
  tw_profile_format(profile, &text);
  const tw_status status =
      text.failed ? TW_NO_MEMORY(error) : tw_file_write(path, text.data, text.length, 0666, error);
  free(text.data);
  return status;
}

const char *tw_profile_name(const tw_profile *profile) { return profile->name; }

void tw_profile_destroy(tw_profile *profile) { free(profile); }
