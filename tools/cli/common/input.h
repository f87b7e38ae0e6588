#ifndef TW_CLI_INPUT_H
#define TW_CLI_INPUT_H

#include <stddef.h>
#include <stdio.h>

#include <tilewright/status.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// Reads a file or a pipe of at most `limit` bytes. UTF-16 is refused, like all else with a NUL.
// On success the caller frees `*text`.
tw_status read_text(const char *path, size_t limit, char **text, tw_error *error);
tw_status read_stream(FILE *file, size_t limit, char **text, tw_error *error);

#endif
