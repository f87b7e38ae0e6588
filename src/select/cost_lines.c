#include "select/cost_lines.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>

#include "base/error.h"

#define REFUSE(...) TW_FAIL(error, TW_INVALID_ARGUMENT, __VA_ARGS__)

enum { LEAST_DIGITS = 6 };

bool tw_find_family(tw_slice name, tw_family *family) {
  for (*family = (tw_family){0}; tw_next_family(family);) {
    if (tw_slice_is(name, family->seed->name)) return true;
  }
  return false;
}

bool tw_is_cost_key(tw_slice key) {
  tw_slice prefix;
  return tw_slice_split(&key, '.', &prefix) &&
         (tw_slice_is(prefix, "cost") || tw_slice_is(prefix, "family"));
}

// How many costs the key has, or 0 if it is unknown.
static size_t find_costs(tw_slice key, size_t *first) {
  tw_slice prefix;
  tw_slice_split(&key, '.', &prefix);
  tw_family family;
  if (tw_slice_is(prefix, "family")) {
    if (!tw_find_family(key, &family)) return 0;
    *first = family.first_cost;
    return TW_FAMILY_COSTS;
  }
  for (*first = 0; *first < TW_TERM_COUNT; ++*first) {
    if (tw_slice_is(key, tw_terms[*first].name)) return 1;
  }
  return 0;
}

tw_status tw_costs_parse_line(tw_slice key, tw_slice values, tw_profile *profile, tw_error *error) {
  size_t first = 0;
  const size_t count = find_costs(key, &first);
  if (!count) {
    return REFUSE("the cost model of Tilewright %s has no \"%.*s\"; run `tilewright fit` again",
                  tw_version(), TW_SLICE_ARGUMENTS(key));
  }
  if (profile->costs[first] > 0) return REFUSE("%.*s is given twice", TW_SLICE_ARGUMENTS(key));
  for (size_t nth = 0; nth < count; nth++) {
    tw_slice word;
    if (tw_slice_split(&values, ',', &word) != (nth + 1 < count)) {
      return REFUSE("%.*s takes %zu %s", TW_SLICE_ARGUMENTS(key), count,
                    count == 1 ? "number, with a point and no comma" : "numbers, between commas");
    }
    double cost = 0;
    if (!tw_slice_to_real(word, &cost) || cost > FLT_MAX || (float)cost < TW_LEAST_COST ||
        (float)cost > TW_MOST_COST) {
      return REFUSE("%.*s cannot be \"%.*s\"; a cost is a positive number, from %g to %g",
                    TW_SLICE_ARGUMENTS(key), TW_SLICE_ARGUMENTS(word), TW_LEAST_COST, TW_MOST_COST);
    }
    profile->costs[first + nth] = (float)cost;
  }
  return TW_OK;
}

static bool has_any(const float *costs, size_t count) {
  for (size_t nth = 0; nth < count; nth++) {
    if (costs[nth] > 0) return true;
  }
  return false;
}

bool tw_profile_has_costs(const tw_profile *profile) {
  return has_any(profile->costs, TW_MAX_COSTS);
}

// printf takes its decimal point from the caller's locale, where it may be several bytes.
static void use_full_stop(char *number) {
  char *to = number;
  for (const char *from = number; *from; from++) {
    if (isdigit((unsigned char)*from) || *from == 'e' || *from == '+' || *from == '-') {
      *to++ = *from;
    } else if (to > number && to[-1] != '.') {
      *to++ = '.';
    }
  }
  *to = '\0';
}

// In few digits, but enough to read back the same.
static void format_cost(const char *separator, double cost, tw_text *text) {
  char number[32];
  for (int digits = LEAST_DIGITS; digits <= FLT_DECIMAL_DIG; digits++) {
    (void)snprintf(number, sizeof number, "%.*g", digits, cost);
    use_full_stop(number);
    double read = 0;
    if (tw_slice_to_real(tw_slice_of(number), &read) && (float)read == (float)cost) break;
  }
  tw_text_printf(text, "%s%s", separator, number);
}

void tw_costs_format(const tw_profile *profile, tw_text *text) {
  for (size_t term = 0; term < TW_TERM_COUNT; term++) {
    if (!has_any(&profile->costs[term], 1)) continue;
    tw_text_printf(text, "cost.%s", tw_terms[term].name);
    format_cost(" = ", profile->costs[term], text);
    tw_text_printf(text, "\n");
  }
  for (tw_family family = {0}; tw_next_family(&family);) {
    if (!has_any(&profile->costs[family.first_cost], TW_FAMILY_COSTS)) continue;
    tw_text_printf(text, "family.%s", family.seed->name);
    for (tw_family_cost cost = 0; cost < TW_FAMILY_COSTS; cost++)
      format_cost(cost ? ", " : " = ", tw_family_cost_of(profile, &family, cost), text);
    tw_text_printf(text, "\n");
  }
}
