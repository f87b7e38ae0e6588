// Printing for a terminal. Names and messages may come from files, so control codes are spelled
// out.
#ifndef TW_CLI_MESSAGES_H
#define TW_CLI_MESSAGES_H

#include <stdio.h>

#include "platform/compiler.h"

// Part of a line on stdout. Line breaks in the text become spaces.
TW_PRINTF(1, 2)
void print_text(const char *format, ...);
// The same, and ends the line.
#define PRINT_LINE(...) (print_text(__VA_ARGS__), (void)putchar('\n'))

// A whole line of a file, as a comment. It is flushed, so that it outlasts a crash.
TW_PRINTF(2, 3)
void print_comment(FILE *file, const char *format, ...);

// An error or a warning, on stderr. It may have several lines.
TW_PRINTF(1, 2)
void print_note(const char *format, ...);

// A bar on stderr that redraws itself in place. Shown only on a terminal.
void progress_show(double fraction, const char *label);
void progress_clear(void);

#endif
