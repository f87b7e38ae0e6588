// The command's arguments, standard streams and Ctrl-C.
#ifndef TW_PLATFORM_CONSOLE_H
#define TW_PLATFORM_CONSOLE_H

#include <stdbool.h>
#include <stdio.h>

// The first thing that main() does. Returns the arguments in UTF-8, or NULL if memory lacks.
char **tw_console_open(int *argc, char **argv);

// Whether it shows text to a person, and obeys ANSI codes.
bool tw_is_terminal(FILE *stream);

// Keeps other threads' text out of a line that is written in parts.
void tw_lock_stream(FILE *stream);
void tw_unlock_stream(FILE *stream);

// From now on Ctrl-C ends nothing, and only shows in tw_is_interrupted.
void tw_defer_interrupts(void);
bool tw_is_interrupted(void);

#endif
