// A growing string. A failed allocation is remembered, so that a writer checks once, at the end.
#ifndef TW_BASE_TEXT_H
#define TW_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "platform/compiler.h"

typedef struct tw_text {
  char *data;  // ends in NUL; the owner frees it
  size_t length;
  size_t capacity;
  bool failed;
} tw_text;

void tw_text_append(tw_text *text, const char *bytes, size_t length);
TW_PRINTF(2, 3)
void tw_text_printf(tw_text *text, const char *format, ...);

#endif
