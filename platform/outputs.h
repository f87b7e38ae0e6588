// Where the command writes. "-" is the standard output.
// The functions that return an int return 0 or a value of errno.
#ifndef TW_PLATFORM_OUTPUTS_H
#define TW_PLATFORM_OUTPUTS_H

#include <stdbool.h>
#include <stdio.h>

bool tw_output_is_stdout(const char *path);
// Fails if the path plainly cannot be written.
int tw_output_check(const char *path);
// In place. A full disk leaves an old file as it was, and no new one.
int tw_output_write(const char *path, const void *bytes, size_t length);

// A file to write and read back, which is gone once it is closed. NULL, with errno, on failure.
FILE *tw_open_nameless_file(void);

// A stream whose text can be had. It stays where it is until it is closed.
typedef struct tw_gatherer {
  FILE *stream;
  char *text;
  size_t length;
} tw_gatherer;

bool tw_gatherer_open(tw_gatherer *gatherer);
bool tw_gatherer_update(tw_gatherer *gatherer);  // sets `text`; false if any was lost
void tw_gatherer_close(tw_gatherer *gatherer);

#endif
