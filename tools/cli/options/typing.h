// Text as people type it and editors save it.
#ifndef TW_CLI_TYPING_H
#define TW_CLI_TYPING_H

// Rewrites a line in place: in lower case, with a times sign as x, and with only those spaces that
// part two words. Every kind of space counts as one.
void tidy_line(char *line);

#endif
