#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(tw_text *text, size_t extra) {
  const size_t needed = text->length + extra + 1;
  if (!text->failed && needed > text->capacity) {
    char *grown = realloc(text->data, 2 * needed);
    if (grown) {
      text->data = grown;
      text->capacity = 2 * needed;
    }
    text->failed = !grown;
  }
  return !text->failed;
}

void tw_text_append(tw_text *text, const char *bytes, size_t length) {
  if (!reserve(text, length)) return;
  memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void tw_text_printf(tw_text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  if (length < 0) text->failed = true;
  if (!reserve(text, (size_t)length)) return;
  va_start(arguments, format);
  (void)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
  va_end(arguments);
  text->length += (size_t)length;
}
