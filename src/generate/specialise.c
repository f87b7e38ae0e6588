#include "generate/specialise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static const constant *find(const constants *known, tw_slice name) {
  return bsearch(&name, known->list, known->count, sizeof *known->list, tw_token_compare);
}

static tw_slice value_of(const constants *known, tw_slice word) {
  const constant *found = find(known, word);
  return found && !found->is_family ? value_of(known, found->value) : word;
}

// Takes an operator of two characters, such as "&&".
static bool take_pair(tw_slice *rest, const char *pair) {
  tw_slice ahead = *rest;
  const tw_slice first = tw_next_token(&ahead);
  if (!ahead.length || first.length != 1 || memcmp(first.data, pair, 2) != 0) return false;
  *rest = tw_slice_between(ahead.data + 1, tw_slice_end(ahead));
  return true;
}

// Takes what follows a family's name, which is "(name) stem_##name", and gives the stem.
static tw_slice take_stem(tw_slice *rest) {
  tw_next_token(rest);
  const tw_slice parameter = tw_next_token(rest);
  const bool has_one = tw_token_is(tw_next_token(rest), ")");
  const tw_slice stem = tw_next_token(rest);
  const bool pastes = take_pair(rest, "##");
  const tw_slice pasted = tw_next_token(rest);
  const bool is_stem = has_one && pastes && tw_token_compare(&parameter, &pasted) == 0;
  return is_stem && tw_slice_end(stem)[-1] == '_' ? stem : (tw_slice){0};
}

// Its value is empty unless the macro stands for one word, or for a family of names.
static constant constant_in(tw_slice definition) {
  constant found = {.name = tw_next_token(&definition)};
  found.is_family = definition.length && *definition.data == '(';
  found.value = found.is_family ? take_stem(&definition) : tw_next_token(&definition);
  if (tw_next_token(&definition).length) found.value.length = 0;
  return found;
}

// Says whether its value is a name too, which then takes the macro's place.
static bool note_constant(constants *known, constant found) {
  if (!found.value.length || known->count == MAX_CONSTANTS) return false;
  const tw_slice meaning = value_of(known, found.value);
  if (tw_token_compare(&meaning, &found.name) == 0) return false;  // it leads back to itself
  size_t at = known->count++;
  for (; at > 0 && tw_token_compare(&known->list[at - 1], &found) > 0; at--)
    known->list[at] = known->list[at - 1];
  known->list[at] = found;
  return tw_token_is_name(found.value);
}

static bool read_number(const constants *known, tw_slice *rest, uint64_t *number) {
  const tw_slice token = tw_next_token(rest);
  if (!tw_token_is(token, "!")) return tw_slice_to_number(value_of(known, token), number);
  const bool is_number = read_number(known, rest, number);
  *number = !*number;
  return is_number;
}

// A number, or two with a relation between them.
static bool read_comparison(const constants *known, tw_slice *rest, bool *holds) {
  static const struct {
    const char *sign;
    bool if_less, if_equal, if_greater;
  } RELATIONS[] = {{"==", false, true, false}, {"!=", true, false, true},
                   {"<=", true, true, false},  {">=", false, true, true},
                   {"<", true, false, false},  {">", false, false, true}};
  uint64_t left = 0;
  uint64_t right = 0;
  if (!read_number(known, rest, &left)) return false;
  *holds = left;
  for (size_t nth = 0; nth < TW_COUNT(RELATIONS); nth++) {
    const char *sign = RELATIONS[nth].sign;
    if (!(sign[1] ? take_pair(rest, sign) : tw_take_token(rest, sign))) continue;
    if (!read_number(known, rest, &right)) return false;
    *holds = left < right    ? RELATIONS[nth].if_less
             : left == right ? RELATIONS[nth].if_equal
                             : RELATIONS[nth].if_greater;
    break;
  }
  return true;
}

// False if only the driver can tell.
static bool evaluate(const constants *known, tw_slice rest, bool *holds) {
  *holds = false;
  do {
    bool all = true;
    do {
      bool one = false;
      if (!read_comparison(known, &rest, &one)) return false;
      all &= one;
    } while (take_pair(&rest, "&&"));
    *holds |= all;
  } while (take_pair(&rest, "||"));
  return tw_next_token(&rest).length == 0;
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
  const bool takes_width = !family && !tw_token_is(word, "JOIN");
  int length = snprintf(name, NAME_CAPACITY, "%.*s", (int)stem.length, stem.data);
  while (rest->length && !tw_token_is(tw_next_token(rest), ")")) {
    char inner[NAME_CAPACITY];
    tw_slice part = tw_next_token(rest);
    part = paste(known, part, rest, inner) ? tw_slice_of(inner) : value_of(known, part);
    if (takes_width && tw_token_is(part, "1")) continue;  // a vector of one element is a scalar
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
  bool is_certain;  // so is each that it lies within
  bool was_taken, is_kept;
} conditional;

// Enters a branch of `open`, which is new if the directive is an #if of some kind.
static void enter_branch(const constants *known, tw_slice directive, tw_slice condition,
                         conditional *open, tw_text *text) {
  bool holds = true;
  const bool has_condition = tw_token_is(directive, "if") || tw_token_is(directive, "elif");
  const bool is_known =
      has_condition ? evaluate(known, condition, &holds) : tw_token_is(directive, "else");
  if (tw_nesting_of(directive) > 0)
    *open = (conditional){.is_settled = is_known, .is_certain = is_known && open[-1].is_certain};
  if (open->is_settled && !is_known && !open->was_taken && open[-1].is_kept)
    tw_text_printf(text, "#error \"an #elif that only the driver can settle\"\n");
  const bool is_taken = !open->is_settled || (!open->was_taken && holds);
  open->is_kept = open[-1].is_kept && is_taken;
  open->was_taken |= is_taken;
}

// Says whether the line has done its work here, and is left out.
static bool follow_macros(constants *known, tw_slice directive, tw_slice rest, bool is_certain,
                          tw_text *text) {
  const bool defines = tw_token_is(directive, "define");
  if (!defines && !tw_token_is(directive, "undef")) return false;
  const constant found = constant_in(rest);
  const constant *before = find(known, found.name);
  if (!before) return defines && is_certain && note_constant(known, found);
  if (tw_token_compare(&before->value, &found.value) != 0)
    tw_text_printf(text, "#error \"the constant %.*s changes\"\n", TW_SLICE_ARGUMENTS(found.name));
  return true;
}

void tw_specialise(const tw_text *composed, tw_text *text) {
  text->failed |= composed->failed;
  if (text->failed) return;
  constants known;
  known.count = 0;
  tw_slice lines = {composed->data, composed->length};
  conditional stack[MAX_NESTING + 1] = {{.is_settled = true, .is_certain = true, .is_kept = true}};
  conditional *open = stack;
  while (lines.length) {
    const tw_slice line = tw_next_line(&lines);
    tw_slice rest;
    const tw_slice directive = tw_directive_of(line, &rest);
    const int nesting = tw_nesting_of(directive);
    const bool branches =
        nesting > 0 || tw_token_is(directive, "elif") || tw_token_is(directive, "else");
    if (nesting > 0 ? open == stack + MAX_NESTING : (branches || nesting) && open == stack) {
      tw_text_printf(text, "#error \"conditionals do not pair up, or nest too deep\"\n");
      return;
    }
    open += nesting > 0;
    if (branches) enter_branch(&known, directive, rest, open, text);
    const bool is_settled_directive = (branches || nesting) && open->is_settled;
    if (open->is_kept && !is_settled_directive &&
        !follow_macros(&known, directive, rest, open->is_certain, text))
      append_spelled_out(&known, line, text);
    open -= nesting < 0;
  }
  if (open > stack) tw_text_printf(text, "#error \"a conditional has no end\"\n");
}
