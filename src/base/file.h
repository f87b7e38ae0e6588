// Whole files. On TW_IO_FAILED the message names the path, and errno holds the cause.
#ifndef TW_BASE_FILE_H
#define TW_BASE_FILE_H

#include <stddef.h>
#include <sys/types.h>

#include <tilewright/status.h>

#include "base/text.h"

// Reads a file or a pipe of at most `limit` bytes. On success the caller frees `contents->data`,
// which is never NULL.
tw_status tw_file_read(const char *path, size_t limit, tw_text *contents, tw_error *error);

// Writes as `cp` would. A file keeps its owner, permissions and links, and is refused if it is
// read-only; a new one gets `mode`, less the umask. A symbolic link is followed, even to nothing
// yet. A pipe, a device or a descriptor such as /dev/stdout is just written to.
// A lack of space keeps the old bytes. Where it can, it renames a new file into place, so that a
// reader too sees either the old bytes or the new.
tw_status tw_file_write(const char *path, const void *bytes, size_t length, mode_t mode,
                        tw_error *error);

// For the library's own files: renames a new one into place, whatever was there.
tw_status tw_file_replace(const char *path, const void *bytes, size_t length, mode_t mode,
                          tw_error *error);

#endif
