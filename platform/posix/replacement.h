// A file in the making beside another, whose place it then takes by rename.
// The functions that return an int return 0 or a value of errno.
#ifndef TW_PLATFORM_POSIX_REPLACEMENT_H
#define TW_PLATFORM_POSIX_REPLACEMENT_H

#include <sys/types.h>

#include "platform/files.h"

typedef struct tw_replacement {
  int file;  // open for writing, and locked as a sign that its writer lives
  char path[TW_PATH_BYTES];
} tw_replacement;

// First removes those for the same target that killed writers left behind.
int tw_replacement_open(const char *target, mode_t mode, tw_replacement *made);

// If `cause` is 0, gives it the target's name. On any failure it is removed.
int tw_replacement_close(const tw_replacement *made, const char *target, int cause);

#endif
