#include "generate/specialise.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "generate/tokens.h"

enum { MAX_CONSTANTS = 512, MAX_NESTING = 8, NAME_CAPACITY = 64 };

typedef struct {
  tw_slice name, value;  // one word; or for a family of names, their stem
  bool is_family;
} constant;

typedef struct {
  constant list[MAX_CONSTANTS];
  size_t count;
} constants;

// Notes a macro that stands for one word, or for a family of names. Says whether that word is a
// name too, which then takes the macro's place.
static bool note_macro(constants *known, tw_slice definition) {
  constant found = {.name = tw_next_token(&definition)};
  found.is_family = *definition.data == '(';
  for (int skipped = 0; found.is_family && skipped < 3; skipped++) tw_next_token(&definition);
  found.value = tw_next_token(&definition);
  if (!found.value.length || known->count == MAX_CONSTANTS ||
      (found.is_family && tw_slice_end(found.value)[-1] != '_') ||
      !tw_token_is(tw_next_token(&definition), found.is_family ? "#" : ""))
    return false;
  size_t at = known->count++;
  for (; at > 0 && tw_token_compare(&known->list[at - 1], &found) > 0; at--)
    known->list[at] = known->list[at - 1];
  known->list[at] = found;
  return tw_token_is_name(found.value);
}

static const constant *find(const constants *known, tw_slice name) {
  return bsearch(&name, known->list, known->count, sizeof *known->list, tw_token_compare);
}

static tw_slice value_of(const constants *known, tw_slice word) {
  const constant *found = find(known, word);
  return found && !found->is_family ? value_of(known, found->value) : word;
}

static bool read_number(const constants *known, tw_slice *rest, uint64_t *number) {
  const tw_slice token = tw_next_token(rest);
  if (!tw_token_is(token, "!")) return tw_slice_to_number(value_of(known, token), number);
  const bool is_number = read_number(known, rest, number);
  *number = !*number;
  return is_number;
}

// False if only the driver can tell.
static bool evaluate(const constants *known, tw_slice rest, bool *holds) {
  bool all = true;
  for (*holds = false;;) {
    uint64_t left = 0;
    uint64_t right = 0;
    if (!read_number(known, &rest, &left)) return false;
    tw_slice sign = tw_next_token(&rest);
    const char relation = sign.length ? *sign.data : '\0';
    if (relation && relation != '&' && relation != '|') {
      if (relation == '=' || relation == '!') tw_next_token(&rest);
      if (!read_number(known, &rest, &right)) return false;
      sign = tw_next_token(&rest);
    }
    all &= relation == '='   ? left == right
           : relation == '<' ? left < right
           : relation == '>' ? left > right
                             : left != right;
    tw_next_token(&rest);
    if (tw_token_is(sign, "&")) continue;
    *holds |= all;
    all = true;
    if (!tw_token_is(sign, "|")) return sign.length == 0;
  }
}

// If `word` is a macro that pastes, takes its arguments from `rest` and spells out the name.
static bool paste(const constants *known, tw_slice word, tw_slice *rest, char name[NAME_CAPACITY]) {
  static const struct {
    const char *macro, *stem;
  } PASTERS[] = {{"VECTOR", ""}, {"CONVERT", "convert_"}, {"REINTERPRET", "as_"}, {"JOIN", ""}};
  if (!rest->length || *rest->data != '(') return false;
  const constant *family = find(known, word);
  tw_slice stem = family && family->is_family ? family->value : (tw_slice){0};
  for (size_t nth = 0; nth < TW_COUNT(PASTERS); nth++) {
    if (tw_token_is(word, PASTERS[nth].macro)) stem = tw_slice_of(PASTERS[nth].stem);
  }
  if (!stem.data) return false;
  int length = snprintf(name, NAME_CAPACITY, "%.*s", (int)stem.length, stem.data);
  while (rest->length && !tw_token_is(tw_next_token(rest), ")")) {
    char inner[NAME_CAPACITY];
    tw_slice part = tw_next_token(rest);
    part = paste(known, part, rest, inner) ? tw_slice_of(inner) : value_of(known, part);
    if (tw_token_is(part, "1")) continue;  // a vector of one element is a scalar
    length += snprintf(name + length, NAME_CAPACITY - length, "%.*s", (int)part.length, part.data);
    length = TW_MIN(length, NAME_CAPACITY - 1);
  }
  return true;
}

static void append_spelled_out(const constants *known, tw_slice line, tw_text *text) {
  const char *copied = line.data;
  for (tw_slice rest = line, word; (word = tw_next_token(&rest)).length;) {
    char name[NAME_CAPACITY];
    if (!tw_token_is_name(word)) continue;
    const tw_slice meaning =
        paste(known, word, &rest, name) ? tw_slice_of(name) : value_of(known, word);
    if (!tw_token_is_name(meaning)) continue;
    tw_text_add(text, tw_slice_between(copied, word.data));
    tw_text_add(text, meaning);
    copied = rest.data;
  }
  tw_text_add(text, tw_slice_between(copied, tw_slice_end(line)));
}

typedef struct {
  bool is_settled;  // here; else its directives stay, for the driver
  bool was_taken, is_kept;
} conditional;

void tw_specialise(const tw_text *composed, tw_text *text) {
  text->failed |= composed->failed;
  if (text->failed) return;
  constants known;
  known.count = 0;
  tw_slice lines = {composed->data, composed->length};
  conditional stack[MAX_NESTING + 1] = {{.is_settled = true, .is_kept = true}};
  conditional *open = stack;
  while (lines.length) {
    const tw_slice line = tw_next_line(&lines);
    tw_slice rest;
    const tw_slice directive = tw_directive_of(line, &rest);
    const int nesting = tw_nesting_of(directive);
    const bool branches =
        nesting > 0 || tw_token_is(directive, "elif") || tw_token_is(directive, "else");
    bool holds = true;
    const bool is_known = branches && !tw_token_is(directive, "ifdef") &&
                          !tw_token_is(directive, "ifndef") && evaluate(&known, rest, &holds);
    if (nesting > 0 && open < stack + MAX_NESTING) *++open = (conditional){.is_settled = is_known};
    if (branches && open > stack) {
      if (open->is_settled && !is_known && !tw_token_is(directive, "else"))
        tw_text_printf(text, "#error \"an #elif that only the driver can settle\"\n");
      const bool is_taken = !open->is_settled || (!open->was_taken && (holds || !is_known));
      open->is_kept = open[-1].is_kept && is_taken;
      open->was_taken |= is_taken;
    }
    const bool is_alias = open->is_kept && open->is_settled && tw_token_is(directive, "define") &&
                          note_macro(&known, rest);
    if (open->is_kept && !is_alias && !((branches || nesting) && open->is_settled))
      append_spelled_out(&known, line, text);
    if (nesting < 0 && open > stack) open--;
  }
}
