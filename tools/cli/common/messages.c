#include "common/messages.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

#include "platform/console.h"

// Terminals obey the codes 0x80 to 0x9F too: in UTF-8, and some as bytes on their own.
static size_t control_length(const unsigned char *at, bool follows_ascii) {
  if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F) return 2;
  return at[0] < ' ' || at[0] == 0x7F || (follows_ascii && at[0] >= 0x80 && at[0] <= 0x9F);
}

TW_PRINTF(3, 0)
static void print_escaped(FILE *stream, char line_break, const char *format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  const int bytes = vsnprintf(NULL, 0, format, copy) + 1;
  va_end(copy);
  char *text = bytes > 0 ? malloc(bytes) : NULL;
  if (!text) return;
  vsnprintf(text, bytes, format, arguments);
  bool follows_ascii = true;
  for (const unsigned char *at = (unsigned char *)text; *at; at++) {
    const size_t length = control_length(at, follows_ascii);
    if (*at == '\n' || *at == '\t') {
      fputc(*at == '\n' ? line_break : ' ', stream);
    } else if (length) {
      at += length - 1;
      fprintf(stream, "\\x%02x", *at);
    } else {
      fputc(*at, stream);
    }
    follows_ascii = length || *at < 0x80;
  }
  free(text);
}

void print_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_escaped(stdout, ' ', format, arguments);
  va_end(arguments);
}

void print_comment(FILE *file, const char *format, ...) {
  fputs("# ", file);
  va_list arguments;
  va_start(arguments, format);
  print_escaped(file, ' ', format, arguments);
  va_end(arguments);
  fputc('\n', file);
  fflush(file);
}

void print_note(const char *format, ...) {
  progress_clear();
  tw_lock_stream(stderr);
  fputs("tilewright: ", stderr);
  va_list arguments;
  va_start(arguments, format);
  print_escaped(stderr, '\n', format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  tw_unlock_stream(stderr);
}

void progress_show(double fraction, const char *label) {
  enum { WIDTH = 20 };
  if (!tw_is_terminal(stderr)) return;
  char bar[WIDTH + 1] = "";
  for (int cell = 0; cell < WIDTH; cell++) bar[cell] = cell + 0.5 < fraction * WIDTH ? '#' : '.';
  fprintf(stderr, "\r[%s] %.56s\033[K", bar, label);
  fflush(stderr);
}

void progress_clear(void) {
  if (!tw_is_terminal(stderr)) return;
  fputs("\r\033[K", stderr);
  fflush(stderr);
}
