#include "messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"

tw_status prefix_error(tw_error *error, const char *format, ...) {
  char prefix[TW_MESSAGE_CAPACITY / 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(prefix, sizeof prefix, format, arguments);
  va_end(arguments);
  const tw_error cause = *error;
  tw_describe(error, cause.status, "%s: %s", prefix, cause.message);
  return cause.status;
}

void print_note(const char *format, ...) {
  char note[2 * TW_MESSAGE_CAPACITY];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(note, sizeof note, format, arguments);
  va_end(arguments);
  progress_clear();
  fprintf(stderr, "tilewright: %s\n", note);
}

void progress_show(double fraction, const char *label) {
  enum { WIDTH = 20 };
  if (!isatty(STDERR_FILENO)) return;
  char bar[WIDTH + 1] = "";
  for (int cell = 0; cell < WIDTH; cell++) bar[cell] = cell + 0.5 < fraction * WIDTH ? '#' : '.';
  fprintf(stderr, "\r[%s] %.56s\033[K", bar, label);
}

void progress_clear(void) {
  if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}
