// The files that -o, --svg and --save name. They are written in place, as `cc -o` and `cp` write,
// so links, owners and modes stay and a read-only file is refused. "-" is the standard output.
#ifndef TW_CLI_OUTPUT_H
#define TW_CLI_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include <tilewright/profile.h>

// Refuses a path that plainly cannot be written, before the work that it would waste.
tw_status output_check(const char *path, tw_error *error);

// A full disk leaves an old file as it was, and no new one.
tw_status output_write(const char *path, const void *bytes, size_t length, tw_error *error);
tw_status output_profile(const char *path, const tw_profile *profile, tw_error *error);

// False for NULL.
bool output_is_stdout(const char *path);

#endif
