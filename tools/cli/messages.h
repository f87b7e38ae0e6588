// What the command says beside its output: errors, notes and progress, all on stderr.
#ifndef TW_CLI_MESSAGES_H
#define TW_CLI_MESSAGES_H

#include <tilewright/status.h>

// Puts "prefix: " before the message of a failure, and returns its status.
tw_status prefix_error(tw_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void print_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A bar that redraws itself in place. Shown only on a terminal.
void progress_show(double fraction, const char *label);
void progress_clear(void);

#endif
