#include "options/typing.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "common/input.h"
#include "common/numbers.h"

static char take_character(const char **text) {
  // Files that were joined have a byte order mark in the middle too.
  static const struct {
    const char *utf8;
    char plain;
  } LOOKALIKES[] = {{"\u00A0", ' '}, {BYTE_ORDER_MARK, ' '}, {"\u00D7", 'x'}};
  for (size_t nth = 0; nth < COUNT(LOOKALIKES); nth++) {
    const size_t length = strlen(LOOKALIKES[nth].utf8);
    if (strncmp(*text, LOOKALIKES[nth].utf8, length) != 0) continue;
    *text += length;
    return LOOKALIKES[nth].plain;
  }
  const unsigned char byte = (unsigned char)*(*text)++;
  return isspace(byte) ? ' ' : (char)tolower(byte);
}

void tidy_line(char *line) {
  bool in_shape = true;
  bool after_space = false;
  char previous = ',';
  for (const char *rest = line; *rest;) {
    const char next = take_character(&rest);
    if (next == ' ') {
      after_space = true;
      continue;
    }
    const char *joiners = in_shape ? "x=,." : "=,";
    if (after_space && !strchr(joiners, previous) && !strchr(joiners, next)) {
      *line++ = ' ';
      in_shape = false;
    }
    after_space = false;
    *line++ = previous = next;
  }
  *line = '\0';
}
