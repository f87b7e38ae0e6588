// Whole files. On TW_IO_FAILED the message names the path, and errno holds the cause.
#ifndef TW_BASE_FILE_H
#define TW_BASE_FILE_H

#include <stddef.h>
#include <sys/types.h>

#include <tilewright/status.h>

#include "base/text.h"

// A file in the making is named "<path>.<hex digits>.tmp". A killed writer leaves it behind.
#define TW_TEMPORARY_SUFFIX ".tmp"

// Reads a file or a pipe of at most `limit` bytes. On success the caller frees `contents->data`,
// which is never NULL.
tw_status tw_file_read(const char *path, size_t limit, tw_text *contents, tw_error *error);

// Replaces the file by rename, so that a reader sees the old bytes or the new, and a failure keeps
// the old. A file keeps its permissions; a new one gets `mode`, less the umask. A symbolic link is
// followed, and a pipe or a device is written in place.
tw_status tw_file_write(const char *path, const void *bytes, size_t length, mode_t mode,
                        tw_error *error);

#endif
