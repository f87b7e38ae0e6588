#include "generate/idle_calls.h"

#include "generate/definitions.h"

enum { MAX_IDLE_FUNCTIONS = 64 };

typedef struct {
  tw_slice names[MAX_IDLE_FUNCTIONS];
  size_t count;
} idle_functions;

static void skip_brackets(tw_slice *rest) {
  int depth = 0;
  do {
    const tw_slice token = tw_next_token(rest);
    depth += tw_token_is(token, "(") - tw_token_is(token, ")");
  } while (depth > 0 && rest->length);
}

// If `rest` starts with such a statement, takes it up to the end of its line.
static bool take_idle_call(const idle_functions *idle, tw_slice *rest) {
  tw_slice ahead = *rest;
  tw_slice callee = tw_next_token(&ahead);
  if (tw_token_is(callee, "if")) {
    skip_brackets(&ahead);
    callee = tw_next_token(&ahead);
  }
  size_t nth = 0;
  while (nth < idle->count && tw_token_compare(&idle->names[nth], &callee) != 0) nth++;
  if (nth == idle->count) return false;
  skip_brackets(&ahead);
  if (!tw_token_is(tw_next_token(&ahead), ";")) return false;
  tw_slice tail = tw_next_line(&ahead);
  tw_slice following = ahead;
  if (tw_next_token(&tail).length || tw_token_is(tw_next_token(&following), "else")) return false;
  *rest = ahead;
  return true;
}

// Says whether what is left is a function with an empty body.
static bool append_busy_lines(const idle_functions *idle, tw_slice rest, tw_text *text) {
  tw_slice last = {0};
  bool has_empty_braces = false;
  int braces = 0;
  bool has_directive = false;  // then the driver may see another body
  while (rest.length) {
    const bool starts_statement =
        tw_token_is(last, ";") || tw_token_is(last, "{") || tw_token_is(last, "}");
    if (starts_statement && take_idle_call(idle, &rest)) continue;
    tw_slice line = tw_next_line(&rest);
    tw_text_add(text, line);
    has_directive |= *line.data == '#';
    for (tw_slice token; (token = tw_next_token(&line)).length; last = token) {
      braces += tw_token_is(token, "{");
      has_empty_braces = tw_token_is(token, "}") && tw_token_is(last, "{");
    }
  }
  return has_empty_braces && braces == 1 && !has_directive;
}

void tw_drop_idle_calls(const tw_text *specialised, tw_text *text) {
  text->failed |= specialised->failed;
  if (text->failed) return;
  idle_functions idle = {.count = 0};
  tw_slice rest = {specialised->data, specialised->length};
  for (tw_definition definition; tw_next_definition(&rest, &definition);) {
    if (definition.follows_gap) tw_text_append(text, "\n", 1);
    if (append_busy_lines(&idle, definition.text, text) && idle.count < MAX_IDLE_FUNCTIONS)
      idle.names[idle.count++] = definition.name;
  }
}
