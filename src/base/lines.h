// Reads text that people edit by hand. A byte order mark, the kind of line ending, blank lines,
// `#` comments and surrounding spaces make no difference. Nothing here allocates.
#ifndef TW_BASE_LINES_H
#define TW_BASE_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <tilewright/status.h>

// Part of a text; it does not end in NUL.
typedef struct tw_slice {
  const char *data;
  size_t length;
} tw_slice;

// The arguments for "%.*s", cut to a length that suits a message.
#define TW_SLICE_ARGUMENTS(slice) (int)((slice).length < 80 ? (slice).length : 80), (slice).data

tw_slice tw_slice_of(const char *text);
tw_slice tw_slice_trim(tw_slice slice);                  // of white space, no-break spaces too
bool tw_slice_is(tw_slice slice, const char *word);      // in any letter case
bool tw_slice_to_number(tw_slice slice, uint64_t *out);  // decimal digits only, below 2^64
// Such as 12, 0.5 or 2.4e-6, with no sign, in any locale. Too large a one is infinite.
bool tw_slice_to_real(tw_slice slice, double *out);

// Takes `head`, trimmed, from before the first separator, and leaves in `rest` what follows it.
// With no separator, `head` is all of `rest`, and the result is false.
bool tw_slice_split(tw_slice *rest, char separator, tw_slice *head);

typedef struct tw_lines {
  tw_slice rest;
  size_t number;  // of the line that was read last, from 1
} tw_lines;

// TW_INVALID_ARGUMENT for UTF-16, and for anything else with a NUL in it.
tw_status tw_lines_open(const char *text, size_t length, tw_lines *lines, tw_error *error);

// The next line that is not empty once trimmed and rid of its comment; false past the last.
bool tw_lines_next(tw_lines *lines, tw_slice *line);

#endif
