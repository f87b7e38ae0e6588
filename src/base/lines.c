#include "base/lines.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

// With the no-break space, and the byte order mark, which joined files have in the middle too.
static const char *const WIDE_SPACES[] = {"\xC2\xA0", "\xEF\xBB\xBF"};

static bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// Not tolower(), which follows the caller's locale.
static int lower(char byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }

static size_t space_at_end(tw_slice slice, bool last) {
  if (slice.length == 0) return 0;
  const char byte = slice.data[last ? slice.length - 1 : 0];
  if (is_space(byte)) return 1;
  for (size_t nth = 0; (byte & 0x80) && nth < TW_COUNT(WIDE_SPACES); nth++) {
    const size_t length = strlen(WIDE_SPACES[nth]);
    if (length > slice.length) continue;
    const char *start = last ? slice.data + slice.length - length : slice.data;
    if (memcmp(start, WIDE_SPACES[nth], length) == 0) return length;
  }
  return 0;
}

static void skip(tw_slice *slice, size_t count) {
  slice->data += count;
  slice->length -= count;
}

tw_slice tw_slice_of(const char *text) { return (tw_slice){text, strlen(text)}; }

tw_slice tw_slice_trim(tw_slice slice) {
  size_t count = 0;
  while ((count = space_at_end(slice, false))) skip(&slice, count);
  while ((count = space_at_end(slice, true))) slice.length -= count;
  return slice;
}

bool tw_slice_is(tw_slice slice, const char *word) {
  for (size_t at = 0; at < slice.length; at++) {
    if (!word[at] || lower(slice.data[at]) != lower(word[at])) return false;
  }
  return !word[slice.length];
}

bool tw_slice_to_number(tw_slice slice, uint64_t *out) {
  uint64_t value = 0;
  for (size_t at = 0; at < slice.length; at++) {
    const int digit = slice.data[at] - '0';
    if (digit < 0 || digit > 9 || value > (UINT64_MAX - digit) / 10) return false;
    value = 10 * value + digit;
  }
  *out = value;
  return slice.length > 0;
}

static bool take(tw_slice *slice, char byte) {
  const bool is_next = slice->length > 0 && lower(slice->data[0]) == byte;
  if (is_next) skip(slice, 1);
  return is_next;
}

// Appends the leading digits to `value`, and counts them.
static size_t take_digits(tw_slice *slice, double *value) {
  size_t count = 0;
  for (; slice->length > 0 && slice->data[0] >= '0' && slice->data[0] <= '9'; count++) {
    *value = 10 * *value + (slice->data[0] - '0');
    skip(slice, 1);
  }
  return count;
}

bool tw_slice_to_real(tw_slice slice, double *out) {
  double digits = 0;
  const size_t wholes = take_digits(&slice, &digits);
  const size_t decimals = take(&slice, '.') ? take_digits(&slice, &digits) : 0;
  double exponent = 0;
  if (take(&slice, 'e')) {
    const bool is_negative = !take(&slice, '+') && take(&slice, '-');
    if (!take_digits(&slice, &exponent)) return false;
    if (is_negative) exponent = -exponent;
  }
  *out = digits * pow(10, exponent - (double)decimals);
  return wholes + decimals > 0 && slice.length == 0 && !isnan(*out);
}

bool tw_slice_split(tw_slice *rest, char separator, tw_slice *head) {
  const char *found = memchr(rest->data, separator, rest->length);
  const size_t length = found ? (size_t)(found - rest->data) : rest->length;
  *head = tw_slice_trim((tw_slice){rest->data, length});
  skip(rest, found ? length + 1 : length);
  return found != NULL;
}

tw_status tw_lines_open(const char *text, size_t length, tw_lines *lines, tw_error *error) {
  *lines = (tw_lines){.rest = {length ? text : "", length}};
  if (length >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT, "the text is UTF-16; save it as UTF-8");
  }
  const char *nul = memchr(lines->rest.data, '\0', length);
  if (nul) {
    return TW_FAIL(error, TW_INVALID_ARGUMENT,
                   "byte %td is NUL, so this is UTF-16 or no text at all; save it as UTF-8",
                   nul - text);
  }
  return TW_OK;
}

bool tw_lines_next(tw_lines *lines, tw_slice *line) {
  tw_slice *rest = &lines->rest;
  while (rest->length > 0) {
    tw_slice whole = {rest->data, 0};
    while (whole.length < rest->length && !strchr("\r\n", rest->data[whole.length])) whole.length++;
    skip(rest, whole.length);
    if (rest->length > 0 && rest->data[0] == '\r') skip(rest, 1);
    if (rest->length > 0 && rest->data[0] == '\n') skip(rest, 1);
    lines->number++;
    tw_slice_split(&whole, '#', line);
    if (line->length > 0) return true;
  }
  return false;
}
