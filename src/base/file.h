// Whole files. On TW_IO_FAILED the message names the path, and errno holds the cause.
#ifndef TW_BASE_FILE_H
#define TW_BASE_FILE_H

#include <stddef.h>

#include <tilewright/status.h>

#include "base/text.h"
#include "platform/files.h"

// Reads a file or a pipe of at most `limit` bytes. On success the caller frees `contents->data`,
// which is never NULL.
tw_status tw_file_read(const char *path, size_t limit, tw_text *contents, tw_error *error);

// As tw_write_file does.
tw_status tw_file_write(const char *path, const void *bytes, size_t length, unsigned mode,
                        tw_error *error);

// "cannot `verb` `path`", for a value of errno. TW_OK for 0.
tw_status tw_file_failure(int cause, const char *verb, const char *path, tw_error *error);

#endif
