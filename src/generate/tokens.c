#include "generate/tokens.h"

#include "platform/strings.h"

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool tw_is_in_word(char byte) {
  return byte == '_' || is_digit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

static const char *after(const char *at, const char *end, const char *closing) {
  const char *found = memmem(at, (size_t)(end - at), closing, strlen(closing));
  return found ? found + strlen(closing) : end;
}

static const char *skip_space(const char *at, const char *end) {
  while (at < end) {
    if (*at == '/' && at + 1 < end && (at[1] == '/' || at[1] == '*')) {
      at = after(at + 2, end, at[1] == '/' ? "\n" : "*/");
    } else if ((unsigned char)*at <= ' ' || *at == '\\') {
      at++;
    } else {
      break;
    }
  }
  return at;
}

tw_slice tw_next_token(tw_slice *rest) {
  const char *end = tw_slice_end(*rest);
  const char *start = skip_space(rest->data, end);
  const char *at = start;
  if (at < end && (*at == '"' || *at == '\'')) {
    for (at++; at < end && *at != *start; at++) at += *at == '\\' && at + 1 < end;
  }
  if (at < end && tw_is_in_word(*at++)) {
    while (at < end && tw_is_in_word(*at)) at++;
  }
  *rest = tw_slice_between(at, end);
  return tw_slice_between(start, at);
}

bool tw_take_token(tw_slice *rest, const char *text) {
  tw_slice ahead = *rest;
  if (!tw_token_is(tw_next_token(&ahead), text)) return false;
  *rest = ahead;
  return true;
}

tw_slice tw_next_line(tw_slice *rest) {
  const char *end = tw_slice_end(*rest);
  const char *at = after(rest->data, end, "\n");
  while (at < end && at - rest->data > 1 && at[-2] == '\\') at = after(at, end, "\n");
  const tw_slice line = tw_slice_between(rest->data, at);
  *rest = tw_slice_between(at, end);
  return line;
}

bool tw_token_is_name(tw_slice token) {
  return token.length && tw_is_in_word(*token.data) && !is_digit(*token.data);
}

int tw_token_compare(const void *left, const void *right) {
  const tw_slice *first = left;
  const tw_slice *second = right;
  if (first->length != second->length) return first->length < second->length ? -1 : 1;
  return first->length ? memcmp(first->data, second->data, first->length) : 0;
}

tw_slice tw_directive_of(tw_slice line, tw_slice *rest) {
  *rest = line;
  if (!line.length || *line.data != '#') return (tw_slice){line.data, 0};
  tw_next_token(rest);
  return tw_next_token(rest);
}

int tw_nesting_of(tw_slice directive) {
  if (tw_token_is(directive, "endif")) return -1;
  return directive.length >= 2 && memcmp(directive.data, "if", 2) == 0;
}
