// Just enough of C's lexical rules to find the names in a kernel's text.
#ifndef TW_GENERATE_TOKENS_H
#define TW_GENERATE_TOKENS_H

#include <string.h>

#include "base/lines.h"
#include "base/text.h"

// Takes the next word, quotation or single character from `rest`, passing over white space and
// comments. A word is a name or a number. The token is empty at the end.
tw_slice tw_next_token(tw_slice *rest);

// Takes the next line from `rest`, with its newline and any lines that continue it.
tw_slice tw_next_line(tw_slice *rest);

// Takes the next token only if it is `text`.
bool tw_take_token(tw_slice *rest, const char *text);

// Inline, so that the length of a literal costs nothing.
static inline bool tw_token_is(tw_slice token, const char *text) {
  return token.length == strlen(text) && (!token.length || !memcmp(token.data, text, token.length));
}

bool tw_is_in_word(char byte);
bool tw_token_is_name(tw_slice token);
int tw_token_compare(const void *left, const void *right);  // of two tw_slices, for qsort

static inline tw_slice tw_slice_between(const char *begin, const char *end) {
  return (tw_slice){begin, (size_t)(end - begin)};
}

static inline const char *tw_slice_end(tw_slice slice) { return slice.data + slice.length; }

static inline void tw_text_add(tw_text *text, tw_slice slice) {
  tw_text_append(text, slice.data, slice.length);
}

// A line's preprocessor directive, such as "if", and in `rest` what follows it. Else it is empty.
tw_slice tw_directive_of(tw_slice line, tw_slice *rest);

// How the directive changes the depth of conditionals: 1, 0 or -1.
int tw_nesting_of(tw_slice directive);

#endif
