#include "generate/definitions.h"

#include <string.h>

#include "slots/outline.h"

static bool starts_with(tw_slice text, const char *start) {
  return text.length >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

// The last name outside all brackets, up to the end of a type's definition or a function's head.
static tw_slice declared_name(tw_slice code, bool is_function) {
  tw_slice name = {0};
  int depth = 0;
  for (tw_slice token; (token = tw_next_token(&code)).length;) {
    if (!depth && (tw_token_is(token, ";") || (is_function && tw_token_is(token, "{")))) break;
    depth += (strchr("([{", *token.data) != NULL) - (strchr(")]}", *token.data) != NULL);
    if (!depth && tw_token_is_name(token) && !tw_token_is(token, "__attribute__")) name = token;
  }
  return name;
}

// A conditional that is left to the driver counts as one definition, named by the first within it.
static tw_slice name_in(tw_slice code) {
  for (tw_slice token; (token = tw_next_token(&code)).length && !tw_token_is(token, "{");) {
    if (tw_token_is(token, "define")) return tw_next_token(&code);
    const bool is_function = tw_token_is(token, "INLINE");
    if (is_function || tw_token_is(token, "typedef")) return declared_name(code, is_function);
  }
  return (tw_slice){0};
}

static void take_code(tw_slice *rest) {
  int braces = 0;
  int conditionals = 0;
  for (bool is_whole = false; !is_whole && rest->length;) {
    tw_slice tokens;
    const tw_slice directive = tw_directive_of(tw_next_line(rest), &tokens);
    conditionals += tw_nesting_of(directive);
    bool may_end = directive.length;
    for (tw_slice token; !directive.length && (token = tw_next_token(&tokens)).length;) {
      braces += tw_token_is(token, "{") - tw_token_is(token, "}");
      may_end = tw_token_is(token, ";") || tw_token_is(token, "}");
    }
    is_whole = may_end && !braces && !conditionals;
  }
}

bool tw_next_definition(tw_slice *rest, tw_definition *definition) {
  *definition = (tw_definition){.follows_gap = starts_with(*rest, "\n")};
  while (starts_with(*rest, "\n")) tw_next_line(rest);
  if (!rest->length) return false;
  const char *start = rest->data;
  definition->is_heading = starts_with(*rest, TW_HEADING);
  while (starts_with(*rest, "//")) tw_next_line(rest);
  if (!definition->is_heading) {
    const char *code = rest->data;
    take_code(rest);
    definition->name = name_in(tw_slice_between(code, rest->data));
  }
  definition->text = tw_slice_between(start, rest->data);
  return true;
}
